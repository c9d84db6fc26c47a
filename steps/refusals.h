#ifndef SPVCACHE_STEPS_REFUSALS_H
#define SPVCACHE_STEPS_REFUSALS_H

#include "steps/steps.h"

/* Says why an argument that we do not take is an error, and returns false. */
bool refuse_flag(const char *argument, Message *error);

#endif
