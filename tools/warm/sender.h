/*
 * The daemon's side of `warm` and `import`: requests go out in batches from several threads, at low
 * priority, as one warm-up (clients/lib/warm_up.h).
 */
#ifndef SPVCACHE_TOOLS_WARM_SENDER_H
#define SPVCACHE_TOOLS_WARM_SENDER_H

#include "clients/lib/warm_up.h"
#include "protocol/protocol.h"
#include "tools/batch/remote.h"

#include <stdatomic.h>

typedef struct Sender {
    Remote remote;
    unsigned threads;
    size_t batch_size;       /* the most requests that a thread has out at once */
    WarmUpState at_start;    /* the cache at sender_begin */
    WarmUpState cache;       /* at the latest sender_begin or sender_check */
    _Atomic(char *) failure; /* the first reason why the run cannot finish, or NULL */
    atomic_bool full;        /* the cap has ended the run */
} Sender;

/* Lowers the caller's priority for good. `jobs` is that of -j, or 0. */
Sender sender_open(unsigned jobs);
void sender_close(Sender *sender);

/* Starts a warm-up, and the daemon if need be. If it cannot, the run has failed. */
bool sender_begin(Sender *sender);

/* True once all that was answered since then is on disk; false if any of it is lost. */
bool sender_check(Sender *sender);

void sender_fail(Sender *sender, const char *reason);
bool sender_has_stopped(const Sender *sender);

/* Returns when the daemon lets background work go on. Call it every few milliseconds of work. */
void sender_await_turn(Sender *sender);

/* One request, and what came of it. */
typedef struct Query {
    SpvcacheRequest request;
    SpecValues values; /* in place of the request's specialization; not freed with the query */
    char
        *application; /* NULL for this command's own name; either all of a list have one, or none */
    bool is_answered; /* set it beforehand to keep the request from being sent */
    SpvcacheResult result;
} Query;

/* Those of one module follow each other, with the same `code` pointer. */
typedef struct Queries {
    Query *items;
    size_t count;
} Queries;

Query *queries_add(Queries *queries, SpvcacheRequest request);

/* For a Query. The caller frees them with spec_release. */
SpecValues query_values(const ProtocolOptions *options);

/*
 * Fills in every result, none of which needs releasing. Each module is sent once. After the run has
 * stopped nothing is sent, and the results give the cause. For any thread.
 */
void sender_send(Sender *sender, Queries *queries);

/* True if the daemon has done what it can: the result is stored, or invalid, or denied. */
bool query_is_done(const Query *query);

#endif
