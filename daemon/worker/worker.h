/*
 * The inside of a worker process. It speaks the clients' protocol on its standard input, a socket,
 * and answers in order. Requests that arrive together are answered together.
 */
#ifndef SPVCACHE_DAEMON_WORKER_H
#define SPVCACHE_DAEMON_WORKER_H

#include <signal.h>
#include <stdint.h>

/* Its command line: spvcached --worker POOL TIMEOUT_MS */
#define WORKER_FLAG "--worker"
#define WORKER_INTERACTIVE "interactive"
#define WORKER_WARM_UP "warm-up"

enum {
    WORKER_ARGUMENT_COUNT = 4,
    WORKER_OVERRUN_SIGNAL = SIGPROF, /* ends a worker whose job has used up its processor time */
    WORKER_EXIT_NO_MEMORY = 4,
    /* Plus the number of a signal that it has brought on itself. Others' signals just kill it. */
    WORKER_EXIT_OWN_SIGNAL = 128,
    WORKER_SLOTS = 16, /* for modules that it keeps read and checked */
    WORKER_NO_SLOT = WORKER_SLOTS,
};

/*
 * Travels as the id of a request. Code in the request goes into `slot`; a ticket, whatever its
 * value, stands for the module that is there.
 */
typedef union WorkerOrder {
    struct {
        uint16_t slot;
        uint16_t slots_to_keep; /* a bit for each; the rest are emptied first */
    };
    uint32_t id;
} WorkerOrder;

/* Travels as the id of a reply. */
typedef union WorkerReport {
    struct {
        uint16_t holds_module; /* in the slot that was ordered */
        uint16_t filter_error; /* from sandbox_enter */
    };
    uint32_t id;
} WorkerReport;

_Noreturn void worker_main(char **argv);

#endif
