/* Says whether a run of the optimizer shows the fault, and tests no module twice to do so. */
#ifndef SPVCACHE_TOOLS_BISECT_CHECKER_H
#define SPVCACHE_TOOLS_BISECT_CHECKER_H

#include "tools/fault_test/fault_test.h"
#include "tools/fault_test/probe.h"

typedef enum TestResult {
    TEST_GOOD,
    TEST_BAD,
    TEST_UNKNOWN, /* there is no module to test, or the test timed out */
    TEST_ERROR,   /* the user has been told why */
} TestResult;

typedef struct TestedModule {
    Input module;
    TestResult result;
} TestedModule;

typedef struct Checker {
    FaultTest *test; /* NULL if the fault is that the optimizer fails */
    TestedModule *tested;
    size_t count;
} Checker;

/* Takes the probe's module, which stays good until checker_release. */
TestResult checker_test(Checker *checker, Probe *probe);

/* For the modules that a search starts from: see fault_test_confirm. */
TestResult checker_confirm(Checker *checker, const char *name, const Input *module);

/* Tests a module once more. Complains and returns false unless the result is the same. */
bool checker_repeats(Checker *checker, const char *name, const Input *module, TestResult result);

void checker_release(Checker *checker);

#endif
