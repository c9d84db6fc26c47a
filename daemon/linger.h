/* Whether the loop polls for a moment after a hit, instead of going to sleep. */
#ifndef SPVCACHE_DAEMON_LINGER_H
#define SPVCACHE_DAEMON_LINGER_H

#include <stdbool.h>
#include <stdint.h>

enum { LINGER_NS = 50000, LINGER_MAX_PAUSE = 255 };

/* Starts as zeros. */
typedef struct Linger {
    bool answered;     /* the caller sets it for each hit that an application waits for */
    uint64_t until_ns; /* 0 unless it is polling */
    bool has_waited;   /* a poll has found no hit since the last */
    unsigned pause;    /* turns with hits to sit out after polling in vain */
    unsigned pause_left;
} Linger;

/* For the end of each turn of the loop. True if the next must not sleep. */
bool linger_goes_on(Linger *linger, uint64_t (*clock_ns)(void));

#endif
