/* The steps that set the defaults of specialization constants, and that freeze them. */
#ifndef SPVCACHE_STEPS_DEFAULTS_H
#define SPVCACHE_STEPS_DEFAULTS_H

#include "steps/work.h"

#define DEFAULTS_FLAG "--set-spec-const-default-value"

/* Takes "ID:VALUE ID:VALUE ...". */
bool defaults_check(const char *pairs, Message *error);

/* The constants can still be specialized. */
bool defaults_set(Work *work, const Step *step);

bool defaults_freeze(Work *work, const Step *step);

#endif
