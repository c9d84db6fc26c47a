/* The inside of a client: where its daemon is, and its idle connections. */
#ifndef SPVCACHE_LIB_CLIENT_H
#define SPVCACHE_LIB_CLIENT_H

#include "clients/lib/connection.h"
#include "protocol/protocol.h"
#include "settings/settings.h"

#include <limits.h>
#include <stdatomic.h>

enum { CLIENT_MAX_IDLE = 64 };

/* Threads share it through atomics alone: a lock could be held at the moment of a fork(). */
struct SpvcacheClient {
    _Atomic(Connection *) idle[CLIENT_MAX_IDLE];
    _Atomic(Connection *) probe;   /* has a question that a stalled daemon has not answered */
    _Atomic(int64_t) next_look_ms; /* at the probe, while the daemon is stalled; otherwise 0 */
    _Atomic(uint64_t) warm_up;     /* what its background requests belong to, or 0 */
    uint32_t timeout_ms;
    bool may_use_system_daemon;
    char application[PROTOCOL_MAX_TEXT + 2]; /* one byte over, so the encoder sees where to cut */
    char socket_path[PATH_MAX];              /* empty if there is none, or it does not fit */
};

/* spvcache_open with settings that are loaded already. They fill in what `config` leaves open. */
SpvcacheClient *client_open(const SpvcacheConfig *config, const Settings *settings);

/* A new connection, or NULL. */
Connection *client_dial(const SpvcacheClient *client, Attempt *attempt);

/* Talks on a connection, and leaves it with nothing under way if it returns true. */
typedef bool Conversation(void *context, Connection *connection, Attempt *attempt);

/* Runs `talk` on an idle or new connection, and once more if the daemon hangs up on it. */
bool client_converse(SpvcacheClient *client, Conversation *talk, void *context, Attempt *attempt);

/* The timeout that the user has set, else `otherwise`. */
uint32_t client_timeout(const Settings *settings, uint32_t otherwise);

#endif
