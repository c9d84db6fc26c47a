/* Whether the loop polls for a moment after a hit, instead of going to sleep. */
#ifndef SPVCACHE_DAEMON_BUSY_POLL_H
#define SPVCACHE_DAEMON_BUSY_POLL_H

#include <stdbool.h>
#include <stdint.h>

enum { BUSY_POLL_NS = 50000, BUSY_POLL_MAX_PAUSE = 255 };

/* Starts as zeros. */
typedef struct BusyPoll {
    bool answered;     /* the caller sets it for each hit that an application waits for */
    uint64_t until_ns; /* 0 unless it is polling */
    bool has_waited;   /* a poll has found no hit since the last */
    unsigned pause;    /* turns with hits to sit out after polling in vain */
    unsigned pause_left;
} BusyPoll;

/* For the end of each turn of the loop. True if the next must not sleep. */
bool busy_poll_continues(BusyPoll *state, uint64_t (*clock_ns)(void));

#endif
