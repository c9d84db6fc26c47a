/* How the commands reach the daemon. */
#ifndef SPVCACHE_TOOLS_COMMON_DAEMON_H
#define SPVCACHE_TOOLS_COMMON_DAEMON_H

#include "clients/lib/attempt.h"
#include "protocol/protocol.h"

#include <limits.h>

/* For what a daemon does at once, and for what has to wait on its workers or its disk. */
enum { DAEMON_BRIEF_MS = 5000, DAEMON_PATIENT_MS = 60000 };

/*
 * In these two, $SPVCACHE_TIMEOUT_MS overrides the time given, and the configuration file can
 * lengthen it. The first call warns of what is wrong in that file.
 */
SpvcacheClient *daemon_open_client(uint32_t timeout_ms);
Attempt daemon_attempt(uint32_t timeout_ms);

/*
 * True once a daemon answers, after starting one if none was there; `attempt` is then a new,
 * patient one for the next request. Else it says why not. Warns if the optimizer is not this
 * command's.
 */
bool daemon_ensure(SpvcacheClient *client, Attempt *attempt);

/* The same without a warning, saying how long a daemon that it starts stays with no client. */
bool daemon_ensure_idling(SpvcacheClient *client, int idle_seconds, Attempt *failure);

/* How many entries the user has, those that wait for the disk included. */
bool daemon_count_entries(SpvcacheClient *client, uint64_t *count, Attempt *attempt);

/* True once none is running. Says so if none was, and complains if it is false. */
bool daemon_ask_to_stop(void);

/* The spvcached beside this program, else its bare name for a search of PATH. Free it. */
char *daemon_find_program(void);

typedef struct DaemonText {
    char text[2 * PATH_MAX]; /* a sentence may hold a path */
} DaemonText;

/* A text in a reply, as a string. */
DaemonText daemon_text(ProtocolBytes bytes);

#endif
