/* What lasts for a whole run: the daemon, the watch on the machine, and the signal to stop. */
#ifndef SPVCACHE_TOOLS_PRECOMPILE_SESSION_H
#define SPVCACHE_TOOLS_PRECOMPILE_SESSION_H

#include "clients/lib/spvcache.h"
#include "tools/precompile/reporter.h"

typedef struct Session {
    const PrecompileSettings *settings;
    PrecompileReporter reporter;
    MachineWatch machine;
    SpvcacheClient *client;
    CodeStamp code; /* all zero while there is no daemon */
    double next_daemon_check;
} Session;

/* From now on Ctrl-C and its like only ask the run to stop. A second one ends it at once. */
Session session_begin(const PrecompileSettings *settings);

/* If there was such a signal, the process ends with it here. */
void session_end(Session *session);

bool session_is_interrupted(void);

/* True when the children must end. Call it while they work, as it also keeps a daemon running. */
bool session_must_stop(Session *session);

/* Waits until nothing calls for a pause. False if the run was interrupted. */
bool session_await_turn(Session *session);

/*
 * Waits until no other run works on the part. Returns a descriptor to close when done, or -1 if
 * the run was interrupted or has to do without the lock.
 */
int session_lock(Session *session, const Target *target, const Part *part);

#endif
