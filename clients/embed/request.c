#include "clients/embed/request.h"

#include "clients/embed/result.h"
#include "clients/lib/specialization.h"
#include "clients/lib/unmet.h"

#include <stdlib.h>
#include <string.h>

enum {
    KNOWN_FLAGS = SPVCACHE_OPT_FREEZE | SPVCACHE_OPT_STRIP_DEBUG | SPVCACHE_OPT_KEEP_DEBUG |
                  SPVCACHE_OPT_FOR_DRIVER | SPVCACHE_OPT_FOR_SIZE
};

SpvcacheOptRequest request_whole(const SpvcacheOptRequest *given, size_t size)
{
    SpvcacheOptRequest request = {0};
    size = size < OLDEST_REQUEST_SIZE ? OLDEST_REQUEST_SIZE : size;
    memcpy(&request, given, size < sizeof request ? size : sizeof request);
    return request;
}

/* Ignoring a newer caller's option would give it a module that it did not ask for. */
static bool is_from_newer_caller(const SpvcacheOptRequest *request, size_t size)
{
    bool newer = request->flags & ~(uint32_t)KNOWN_FLAGS;
    for (size_t i = sizeof *request; i < size; i++)
        newer |= ((const char *)request)[i] != 0;
    return newer;
}

/* By libspvcache's reader, so that both libraries take and refuse the same. */
static bool read_values(const void *specialization, OptimizeOptions *options,
                        SpvcacheOptResult *result)
{
    ProtocolOptions read = {0};
    Attempt attempt = {0};
    SpecValue *values = NULL;
    if (specialization_read(specialization, &read, &attempt) && read.spec_count > 0) {
        values = calloc(read.spec_count, sizeof *values);
        if (!values)
            attempt_out_of_memory(&attempt);
    }
    for (size_t i = 0; values && i < read.spec_count; i++)
        values[i] = (SpecValue){read.specs[i].id, read.specs[i].size, read.specs[i].value};
    free((void *)read.specs);
    options->spec = values;
    options->spec_count = read.spec_count;
    if (attempt.status == SPVCACHE_OPTIMIZED)
        return true;
    bool malformed = attempt.status == SPVCACHE_INVALID;
    conclude(result, malformed ? SPVCACHE_OPT_INVALID : SPVCACHE_OPT_FAILED, attempt.reason);
    return false;
}

/* The output is copied, since the optimizer's memory goes to its next job. */
static void take_outcome(const OptimizeResult *outcome, SpvcacheOptResult *result)
{
    if (outcome->status == OPTIMIZE_INVALID) {
        conclude(result, SPVCACHE_OPT_INVALID, outcome->detail);
    } else if (outcome->status == OPTIMIZE_UNCHANGED) {
        conclude(result, outcome->fallback ? SPVCACHE_OPT_FAILED : SPVCACHE_OPT_UNCHANGED,
                 outcome->detail);
    } else if ((result->storage = malloc(outcome->size))) {
        result->code = memcpy(result->storage, outcome->code, outcome->size);
        result->size = outcome->size;
        conclude(result, SPVCACHE_OPT_OPTIMIZED, outcome->detail);
    } else {
        conclude(result, SPVCACHE_OPT_FAILED, NO_MEMORY);
    }
}

static void fail_if_unmet(const SpvcacheOptRequest *request, SpvcacheOptResult *result)
{
    SpvcacheRequest asked = {
        .code = result->code,
        .size = result->size,
        .passes = request->passes,
        .skip = request->skip,
        .flags = (request->flags & SPVCACHE_OPT_FREEZE ? SPVCACHE_FREEZE : 0) |
                 (request->flags & SPVCACHE_OPT_STRIP_DEBUG ? SPVCACHE_STRIP_DEBUG : 0),
        .specialization = request->specialization,
        .entry = request->entry,
        .stage = request->stage,
    };
    if (unmet_request(&asked, result->reason))
        result->status = SPVCACHE_OPT_FAILED;
}

bool request_accept(const SpvcacheOptRequest *given, size_t size, Steps *steps,
                    SpvcacheOptResult *result)
{
    SpvcacheOptRequest request = request_whole(given, size);
    Message error;
    if (is_from_newer_caller(given, size))
        conclude(result, SPVCACHE_OPT_FAILED,
                 "the request needs a newer library than " SPVCACHE_VERSION);
    else if (!result->code)
        conclude(result, SPVCACHE_OPT_INVALID, "the request has no code");
    else if (!arguments_read(&request, steps, &error))
        conclude(result, SPVCACHE_OPT_INVALID, error.text);
    else
        return true;
    return false;
}

bool request_validate(Optimizer *optimizer, const SpvcacheOptRequest *request, const Steps *steps,
                      SpvcacheOptResult *result)
{
    bool validates = (request->target_env || request->argument_count) && !steps->skips_validation;
    return !validates || arguments_validate(optimizer, steps, result);
}

bool request_options(const SpvcacheOptRequest *request, OptimizeOptions *options,
                     SpvcacheOptResult *result)
{
    *options = (OptimizeOptions){
        .passes = request->passes,
        .skip = request->skip,
        .flags = (request->flags & SPVCACHE_OPT_FREEZE ? OPTIMIZE_FREEZE : 0) |
                 (request->flags & SPVCACHE_OPT_STRIP_DEBUG ? OPTIMIZE_STRIP_DEBUG : 0) |
                 (request->flags & SPVCACHE_OPT_KEEP_DEBUG ? OPTIMIZE_KEEP_DEBUG : 0) |
                 (request->flags & SPVCACHE_OPT_FOR_DRIVER ? OPTIMIZE_FOR_DRIVER : 0) |
                 (request->flags & SPVCACHE_OPT_FOR_SIZE ? OPTIMIZE_FOR_SIZE : 0),
        .entry = request->entry,
        .stage = request->stage,
    };
    return read_values(request->specialization, options, result);
}

void request_conclude(const SpvcacheOptRequest *request, const OptimizeResult *outcome,
                      SpvcacheOptResult *result)
{
    take_outcome(outcome, result);
    if (result->status == SPVCACHE_OPT_UNCHANGED)
        fail_if_unmet(request, result);
    if (result->status == SPVCACHE_OPT_UNCHANGED)
        tell(request, SPVCACHE_OPT_LEVEL_WARNING, result->reason);
}
