/* The validator, as the flags set it. */
#ifndef SPVCACHE_STEPS_VALIDATION_H
#define SPVCACHE_STEPS_VALIDATION_H

#include "passes/optimize.h"
#include "steps/steps.h"

/*
 * STEPS_DONE, or else `error` says why not. It borrows the optimizer's memory, which spoils the
 * result of the last job.
 */
StepsStatus steps_validate(Optimizer *optimizer, const ValidateOptions *options, const void *code,
                           size_t size, Message *error);

/* For the input, and the module on its way. --legalize-hlsl takes code that is not legal yet. */
ValidateOptions steps_input_rules(const Steps *steps);

#endif
