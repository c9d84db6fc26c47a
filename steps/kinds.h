/* The steps whose flag is not simply the name of one of the optimizer's passes. */
#ifndef SPVCACHE_STEPS_KINDS_H
#define SPVCACHE_STEPS_KINDS_H

#include "steps/steps.h"

/* Of a pass's name with its value. */
enum { LONGEST_PASS = 63 };

/* The last has no flag. A row comes before a pass of the same name. */
extern const StepKind step_kinds[];

#endif
