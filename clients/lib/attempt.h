/* One attempt to get something from the daemon: when it must end, and why it failed. */
#ifndef SPVCACHE_LIB_ATTEMPT_H
#define SPVCACHE_LIB_ATTEMPT_H

#include "clients/lib/spvcache.h"

#include <stdbool.h>

enum { ATTEMPT_REASON_SIZE = 256 };

typedef struct Attempt {
    int64_t deadline_ms; /* on attempt_clock_ms() */
    uint32_t timeout_ms;
    SpvcacheStatus status; /* this and the reason are set by a failure */
    char reason[ATTEMPT_REASON_SIZE];
} Attempt;

int64_t attempt_clock_ms(void);

Attempt attempt_begin(uint32_t timeout_ms);

/* 0 once the deadline has passed. */
int attempt_remaining_ms(const Attempt *attempt);

/* These record a failure and return false. `error` is an errno value whose text is added, or 0. */
__attribute__((format(printf, 4, 5))) bool attempt_fail(Attempt *attempt, SpvcacheStatus status,
                                                        int error, const char *format, ...);
bool attempt_time_out(Attempt *attempt);
bool attempt_out_of_memory(Attempt *attempt);
bool attempt_bad_reply(Attempt *attempt);

#endif
