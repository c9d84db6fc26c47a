/*
 * The inside of a worker process. It speaks the clients' protocol on its standard input, a socket,
 * one request at a time.
 */
#ifndef SPVCACHE_DAEMON_WORKER_H
#define SPVCACHE_DAEMON_WORKER_H

#include <signal.h>

/* Its command line: spvcached --worker POOL TIMEOUT_MS */
#define WORKER_FLAG "--worker"
#define WORKER_INTERACTIVE "interactive"
#define WORKER_WARM_UP "warm-up"

enum {
    WORKER_ARGUMENT_COUNT = 4,
    WORKER_OVERRUN_SIGNAL = SIGPROF, /* ends a worker whose job has used up its processor time */
};

int worker_main(char **argv);

#endif
