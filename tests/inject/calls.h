/* Stand-ins for the C library's allocations and system calls, which fail on request. */
#ifndef SPVCACHE_TESTS_INJECT_CALLS_H
#define SPVCACHE_TESTS_INJECT_CALLS_H

#include <stdbool.h>

/* The ways in which a call can fail. */
typedef enum CallTrait {
    CALL_ALLOCATES = 1 << 0,
    CALL_DOES_IO = 1 << 1,
    CALL_NEEDS_DISK = 1 << 2,
    CALL_WAITS = 1 << 3,     /* a signal can interrupt it */
    CALL_TRANSFERS = 1 << 4, /* it may move fewer bytes than it was asked to */
} CallTrait;

typedef struct InjectedFault {
    const char *name;
    CallTrait trait; /* only such calls are counted, and fail */
    int error;       /* 0 for a short transfer */
    bool lasting;    /* every later call fails too */
} InjectedFault;

/* Lets `spared` calls go well, in whichever thread, before the fault begins. */
void calls_arm(const InjectedFault *fault, long spared);
void calls_disarm(void);
/* The name of the first call that failed since calls_arm, or NULL. */
const char *calls_first_failed(void);

/* The traits of all calls made between calls_arm and calls_disarm so far. */
unsigned calls_traits_met(void);

typedef struct Holdings {
    long blocks;
    long mappings;
    long descriptors;
} Holdings;

Holdings calls_holdings(void);

#endif
