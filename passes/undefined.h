/* Which values of a function are undefined, or may become so once its constants are specialized. */
#ifndef SPVCACHE_PASSES_UNDEFINED_H
#define SPVCACHE_PASSES_UNDEFINED_H

#include "passes/pass.h"

/* The lowest bit of the scratch table is taken. */
enum { FIRST_FREE_MARK = 2 };

/* Set `job` and `function`, whose blocks may have been joined since its CFG was built. */
typedef struct Undefined {
    const Job *job;
    const Function *function;
    bool has_marks;
    bool has_given_up;
} Undefined;

/* In any lane. True as well where that is too hard to tell. */
bool may_be_undefined(Undefined *undefined, Id id);

#endif
