/* Finds the first pass after which a fault shows, and the passes to skip to avoid it. */
#ifndef SPVCACHE_TOOLS_BISECT_SEARCH_H
#define SPVCACHE_TOOLS_BISECT_SEARCH_H

#include "tools/bisect/checker.h"

typedef struct Search {
    const Input *input; /* does not show the fault */
    OptimizeOptions options;
    const Probe *whole; /* the whole job, which does */
    Checker *checker;
} Search;

/* The modules are the input or the checker's. */
typedef struct Culprit {
    const char *name; /* of a pass, or "preparation" or "specialization" */
    PassSet pass;     /* empty for those two */
    uint32_t step;    /* from 1; 0 for those two */
    uint32_t run;     /* which of the pass's runs it was, from 1 */
    Input before;
    Probe after;
    bool has_gap; /* modules between the two could not be tested */
} Culprit;

/* These complain and return false if the search could not be finished. */
bool search_culprit(const Search *search, Culprit *culprit);

/* `*skip` is the whole value of --skip, for the caller to free, or NULL if none helps. */
bool search_skip(const Search *search, const Culprit *culprit, char **skip);

#endif
