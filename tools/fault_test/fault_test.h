/*
 * The user's test, which gets the path of a module as its last argument and exits 0 while the fault
 * shows. Ctrl-C needs no care from the caller: it ends the running tests, removes their files, and
 * then ends the program. For a program with one thread.
 */
#ifndef SPVCACHE_TOOLS_FAULT_TEST_FAULT_TEST_H
#define SPVCACHE_TOOLS_FAULT_TEST_FAULT_TEST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct FaultTest FaultTest;

typedef enum FaultAnswer {
    FAULT_ABSENT, /* any other exit status, a signal, or the timeout */
    FAULT_SHOWS,
    FAULT_ERROR, /* no answer; the user has been told why */
} FaultAnswer;

typedef struct FaultQuestion {
    const void *code;
    size_t size;
    bool shows_fault; /* the answer */
} FaultQuestion;

/* The numbers are --timeout and -j, or 0. Complains and returns NULL if there is no such program.
 */
FaultTest *fault_test_open(char *const *command, unsigned timeout_ms, unsigned jobs);
void fault_test_close(FaultTest *test);

/*
 * For a module on whose answer the rest depends; messages call it `name`. The test runs twice, and
 * two different answers or a timeout are errors. Without --timeout these runs have no limit, and
 * the slowest of them sets the limit for all others.
 */
FaultAnswer fault_test_confirm(FaultTest *test, const char *name, const void *code, size_t size);

/* Says that the module last confirmed does not show the fault, with the end of the test's output.
 */
void fault_test_explain_absence(const FaultTest *test, const char *name);

/* One run, with its output hidden. */
FaultAnswer fault_test_ask(FaultTest *test, const void *code, size_t size);

/* As many at once as -j allows. False as for FAULT_ERROR. */
bool fault_test_ask_all(FaultTest *test, FaultQuestion *questions, size_t count);

/* The runs so far, and those of them that were killed at the timeout. */
uint64_t fault_test_runs(const FaultTest *test);
uint64_t fault_test_timeouts(const FaultTest *test);

#endif
