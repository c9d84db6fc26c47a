/* Runs a scenario again and again, with the first call failing, then the second, and so on. */
#ifndef SPVCACHE_TESTS_INJECT_INJECT_H
#define SPVCACHE_TESTS_INJECT_INJECT_H

#include "tests/inject/calls.h"
#include "tests/support/support.h"

typedef struct Scenario {
    const char *name;
    /* Calls fault_begin and fault_end, and gives back all that it takes. */
    void (*run)(void);
    const char *calls; /* "a b": each of these must have been the first to fail in some run */
    long least_faults; /* how many runs of the full round must meet a fault */
    /* The quick round tries only every nth call. */
    long quick_stride;
} Scenario;

/* With each kind of fault, until a run meets none. */
void sweep(const Scenario *scenario);

void fault_begin(void);
void fault_end(void);
bool fault_fired(void);
/* It has fired, and was more than an interruption or a short transfer. */
bool fault_is_error(void);
/* One descriptor may stay open if the fault reached that I/O call. */
void fault_excuse_descriptor(const char *call);

/* Check's own assertions allocate even when they hold. This one also names the fault. */
#define EXPECT(condition) ((condition) ? (void)0 : fault_abort(#condition, __FILE__, __LINE__))
_Noreturn void fault_abort(const char *condition, const char *file, int line);

/* A real daemon, which meets no fault. */
void with_daemon(void (*use)(const char *socket_path));

TCase *optimizer_case(void);
TCase *store_case(void);
TCase *client_case(void);
TCase *layer_case(void);
TCase *recording_case(void);

#endif
