/* Says whether a run of the optimizer shows the fault, and tests no module twice to do so. */
#ifndef SPVCACHE_TOOLS_BISECT_JUDGE_H
#define SPVCACHE_TOOLS_BISECT_JUDGE_H

#include "tools/fault_test/fault_test.h"
#include "tools/fault_test/probe.h"

typedef enum Ruling {
    RULING_GOOD,
    RULING_BAD,
    RULING_UNKNOWN, /* there is no module to test, or the test timed out */
    RULING_ERROR,   /* the user has been told why */
} Ruling;

typedef struct Precedent {
    Input module;
    Ruling ruling;
} Precedent;

typedef struct Judge {
    FaultTest *test; /* NULL if the fault is that the optimizer fails */
    Precedent *precedents;
    size_t count;
} Judge;

/* Takes the probe's module, which stays good until judge_release. */
Ruling judge_probe(Judge *judge, Probe *probe);

/* For the modules that a search starts from: see fault_test_confirm. */
Ruling judge_confirm(Judge *judge, const char *name, const Input *module);

/* Tests a module once more. Complains and returns false unless the ruling is the same. */
bool judge_upholds(Judge *judge, const char *name, const Input *module, Ruling ruling);

void judge_release(Judge *judge);

#endif
