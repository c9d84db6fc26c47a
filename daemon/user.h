/* What the daemon counts for each uid that has connected since it started, by application. */
#ifndef SPVCACHE_DAEMON_USER_H
#define SPVCACHE_DAEMON_USER_H

#include "daemon/queue.h"
#include "protocol/protocol.h"

enum { USER_MAX_APPLICATIONS = 128 };

typedef enum Counter {
    COUNTER_HITS,
    COUNTER_MISSES,
    COUNTER_SHARED, /* misses that joined another request's job */
    COUNTER_UNKNOWN_TICKETS,
    COUNTER_DENIED,    /* hits and misses that the deny list left unchanged */
    COUNTER_OPTIMIZED, /* this and the next three count jobs, by how they ended */
    COUNTER_UNCHANGED,
    COUNTER_INVALID,
    COUNTER_FALLBACKS,
    COUNTER_REUSED, /* jobs whose worker held their module already */
    COUNTER_WORKERS_LOST,
    COUNTER_IN_BYTES, /* this and the next are of the requests that were sent optimized code */
    COUNTER_OUT_BYTES,
    COUNTER_COUNT,
} Counter;

/* It lasts as long as its user. */
typedef struct Application {
    struct Application *next;
    uint64_t counters[COUNTER_COUNT];
    char name[PROTOCOL_MAX_TEXT + 1];
} Application;

typedef struct User {
    struct User *next;
    uint32_t uid;
    uint64_t redone;           /* entries of another optimizer */
    Application *applications; /* the latest to ask is first */
    size_t application_count;
    Application others; /* those that gave no name, or came when the list was full */
    Share shares[PROTOCOL_WARM_UP + 1]; /* of each pool's queue */
    size_t connections;
    size_t buffered_bytes;
    size_t waiters;
} User;

/* Adds the user to the list if it is not there. NULL without memory. */
User *user_find(User **list, uint32_t uid);
void user_free_all(User *list);
/* True for root as well. */
bool user_runs_the_daemon(const User *user);

/* Never NULL. The name, of at most PROTOCOL_MAX_TEXT bytes, ends at a zero byte if it has one. */
Application *user_application(User *user, ProtocolBytes name);

#endif
