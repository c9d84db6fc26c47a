/*
 * The user's test, which gets the path of a module as its last argument and exits 0 while the fault
 * shows. Ctrl-C needs no care from the caller: it ends the running tests, removes their files, and
 * then ends the program. For a program with one thread.
 */
#ifndef SPVCACHE_TOOLS_FAULT_TEST_FAULT_TEST_H
#define SPVCACHE_TOOLS_FAULT_TEST_FAULT_TEST_H

#include "tools/common/input.h"
#include "tools/fault_test/runner.h"

#include <stdint.h>

typedef struct FaultTest {
    Program program;
    double given_timeout; /* in seconds, or 0 */
    unsigned jobs;
    double slowest; /* of the confirming runs */
    int status;     /* of the last of those that did not show the fault */
    RunTail tail;   /* likewise */
    uint64_t runs;
    uint64_t timeouts; /* the runs that were killed */
} FaultTest;

typedef enum FaultAnswer {
    FAULT_ABSENT, /* any other exit status, or a signal */
    FAULT_SHOWS,
    FAULT_UNKNOWN, /* the test timed out, or there is no module to give it */
    FAULT_ERROR,   /* the user has been told why */
} FaultAnswer;

/* The numbers are --timeout and -j, or 0. Complains and returns false. */
bool fault_test_open(FaultTest *test, char *const *command, unsigned timeout_ms, unsigned jobs);

/* Also for one that is all zero, or did not open. */
void fault_test_close(FaultTest *test);

/*
 * For a module on whose answer the rest depends; messages call it `name`. The test runs twice, and
 * two different answers or a timeout are errors. Without --timeout these runs have no limit, and
 * the slowest of them sets the limit for all others.
 */
FaultAnswer fault_test_confirm(FaultTest *test, const char *name, const Input *module);

/* Says that the module last confirmed does not show the fault, with the end of the test's output.
 */
void fault_test_explain_absence(const FaultTest *test, const char *name);

/* One run, with its output hidden. */
FaultAnswer fault_test_ask(FaultTest *test, const Input *module);

/* Several at once. One that succeeded shows the fault. False as for FAULT_ERROR. */
bool fault_test_run(FaultTest *test, Run *runs, size_t count);

#endif
