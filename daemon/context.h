/* The parts of the daemon that handlers work with. The event loop's thread owns all of them. */
#ifndef SPVCACHE_DAEMON_CONTEXT_H
#define SPVCACHE_DAEMON_CONTEXT_H

#include "daemon/busy_poll.h"
#include "daemon/clients/client_set.h"
#include "daemon/config.h"
#include "daemon/jobs/scheduler.h"
#include "daemon/offload.h"
#include "daemon/redo.h"
#include "daemon/stats/totals.h"

typedef struct Context {
    const Config *config;
    Store *store;
    User *users;
    ClientSet clients;
    Scheduler scheduler;
    Offload offload;
    Redo redo;
    Totals totals;
    BusyPoll busy_poll;
    Buffer stop_requests; /* a PendingReply for each */
} Context;

#endif
