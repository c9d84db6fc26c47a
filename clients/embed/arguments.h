/* The part of a request that is in the words of spirv-opt. */
#ifndef SPVCACHE_EMBED_ARGUMENTS_H
#define SPVCACHE_EMBED_ARGUMENTS_H

#include "clients/embed/spvcache_opt.h"
#include "passes/optimize.h"
#include "steps/steps.h"

/* `steps` is to be released either way. */
bool arguments_read(const SpvcacheOptRequest *request, Steps *steps, Message *error);

/* Whether they say what to do, and so take the place of the request's own job. */
bool arguments_replace_job(const Steps *steps);

/* In these two, `result` comes in holding the caller's module. */
bool arguments_validate(Optimizer *optimizer, const Steps *steps, SpvcacheOptResult *result);
void arguments_run(Optimizer *optimizer, const SpvcacheOptRequest *request, const Steps *steps,
                   SpvcacheOptResult *result);

#endif
