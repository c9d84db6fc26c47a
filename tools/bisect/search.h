/* Finds the first pass after which a fault shows, and the passes to skip to avoid it. */
#ifndef SPVCACHE_TOOLS_BISECT_SEARCH_H
#define SPVCACHE_TOOLS_BISECT_SEARCH_H

#include "tools/fault_test/fault_test.h"
#include "tools/fault_test/probe.h"

/* The modules are the input or among those tested. */
typedef struct Culprit {
    const char *name; /* of a pass, or "preparation" or "specialization" */
    PassSet pass;     /* empty for those two */
    uint32_t step;    /* from 1; 0 for those two */
    uint32_t run;     /* which of the pass's runs it was, from 1 */
    Input before;
    Probe after;
    bool has_gap; /* modules between the two could not be tested */
} Culprit;

typedef struct TestedModule {
    Input module;
    FaultAnswer answer;
} TestedModule;

/* The caller sets the first four, and zeroes the rest. */
typedef struct Search {
    Input input; /* does not show the fault */
    OptimizeOptions options;
    Probe whole;    /* the whole job, which does */
    FaultTest test; /* not opened if the fault is that the optimizer fails */

    Culprit culprit;
    PassSet skipped; /* the last set of passes that avoided the fault */
    Input skipping;  /* and what came of it */
    char *skip;      /* the whole value of --skip, or NULL if none helps */

    TestedModule *tested; /* most steps change nothing, and so need no test */
    size_t tested_count;
    bool has_error; /* the user has been told */
} Search;

/* For the modules that a search starts from: see fault_test_confirm. */
FaultAnswer search_confirm(Search *search, const char *name, const Input *module);

/* These set `culprit` and `skip`. They complain and return false if they could not finish. */
bool search_culprit(Search *search);
bool search_skip(Search *search);

void search_release(Search *search);

#endif
