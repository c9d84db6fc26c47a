/* One call, from the public structures to optimize() and back. */
#include "clients/embed/arguments.h"
#include "clients/embed/context.h"
#include "clients/embed/float_mode.h"
#include "clients/embed/result.h"
#include "clients/lib/specialization.h"
#include "clients/lib/unmet.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    KNOWN_FLAGS = SPVCACHE_OPT_FREEZE | SPVCACHE_OPT_STRIP_DEBUG | SPVCACHE_OPT_KEEP_DEBUG |
                  SPVCACHE_OPT_FOR_DRIVER
};

/* A context does not keep the memory of a larger module: another job may never come. */
enum { LARGEST_KEPT_BYTES = 8 << 20 };

struct SpvcacheOptModule {
    PreparedModule *prepared; /* NULL if it could not be; each call then starts from `words` */
    size_t size;
    uint32_t words[];
};

/* An older caller's ends after `flags`, or later. */
static SpvcacheOptRequest whole_request(const SpvcacheOptRequest *given)
{
    SpvcacheOptRequest request = {0};
    size_t least = offsetof(SpvcacheOptRequest, target_env);
    size_t size = given->struct_size < least ? least : given->struct_size;
    memcpy(&request, given, size < sizeof request ? size : sizeof request);
    return request;
}

/* Ignoring a newer caller's option would give it a module that it did not ask for. */
static bool is_from_newer_caller(const SpvcacheOptRequest *request)
{
    bool newer = request->flags & ~(uint32_t)KNOWN_FLAGS;
    for (size_t i = sizeof *request; i < request->struct_size; i++)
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

/* False if the optimizer's memory is not worth keeping. */
static bool run_job(Optimizer *optimizer, const SpvcacheOptModule *module,
                    const SpvcacheOptRequest *request, SpvcacheOptResult *result)
{
    OptimizeOptions options = {
        .passes = request->passes,
        .skip = request->skip,
        .flags = (request->flags & SPVCACHE_OPT_FREEZE ? OPTIMIZE_FREEZE : 0) |
                 (request->flags & SPVCACHE_OPT_STRIP_DEBUG ? OPTIMIZE_STRIP_DEBUG : 0) |
                 (request->flags & SPVCACHE_OPT_KEEP_DEBUG ? OPTIMIZE_KEEP_DEBUG : 0) |
                 (request->flags & SPVCACHE_OPT_FOR_DRIVER ? OPTIMIZE_FOR_DRIVER : 0),
        .entry = request->entry,
        .stage = request->stage,
    };
    OptimizeResult outcome = {0};
    if (read_values(request->specialization, &options, result)) {
        if (module && module->prepared)
            optimize_prepared(optimizer, module->prepared, &options, &outcome);
        else
            optimize(optimizer, result->code, result->size, &options, &outcome);
        take_outcome(&outcome, result);
    }
    free((void *)options.spec);
    if (result->status == SPVCACHE_OPT_UNCHANGED)
        fail_if_unmet(request, result);
    if (result->status == SPVCACHE_OPT_UNCHANGED)
        tell(request, SPVCACHE_OPT_LEVEL_WARNING, result->reason);
    return outcome.refused_bytes == 0;
}

typedef struct Call {
    SpvcacheOptContext *context;
    const SpvcacheOptModule *module;
    bool only_validates;
} Call;

static void carry_out(Call call, const SpvcacheOptRequest *request, const Steps *steps,
                      SpvcacheOptResult *result)
{
    Optimizer *optimizer = context_borrow(call.context);
    if (!optimizer) {
        conclude(result, SPVCACHE_OPT_FAILED, NO_MEMORY);
        return;
    }
    bool keeps_memory = result->size <= LARGEST_KEPT_BYTES;
    bool validates = (request->target_env || request->argument_count) && !steps->skips_validation;
    if (call.only_validates) {
        if (arguments_validate(optimizer, steps, result))
            conclude(result, SPVCACHE_OPT_UNCHANGED, "");
    } else if (arguments_replace_job(steps)) {
        arguments_run(optimizer, request, steps, result);
    } else if (!validates || arguments_validate(optimizer, steps, result)) {
        keeps_memory &= run_job(optimizer, call.module, request, result);
    }
    context_give_back(keeps_memory ? call.context : NULL, optimizer);
}

static SpvcacheOptStatus answer(Call call, const SpvcacheOptRequest *given,
                                SpvcacheOptResult *result)
{
    int saved_errno = errno;
    FloatMode callers_mode = float_mode_reset();
    SpvcacheOptRequest request = whole_request(given);
    *result = (SpvcacheOptResult){result->struct_size,
                                  .code = call.module ? call.module->words : request.code,
                                  .size = call.module ? call.module->size : request.size};
    Steps steps = {0};
    Message error;
    if (is_from_newer_caller(given))
        conclude(result, SPVCACHE_OPT_FAILED,
                 "the request needs a newer library than " SPVCACHE_VERSION);
    else if (!result->code)
        conclude(result, SPVCACHE_OPT_INVALID, "the request has no code");
    else if (!arguments_read(&request, &steps, &error))
        conclude(result, SPVCACHE_OPT_INVALID, error.text);
    else
        carry_out(call, &request, &steps, result);
    steps_release(&steps);
    if (result->status == SPVCACHE_OPT_INVALID || result->status == SPVCACHE_OPT_FAILED)
        tell(&request, SPVCACHE_OPT_LEVEL_ERROR, result->reason);
    float_mode_restore(callers_mode);
    errno = saved_errno;
    return result->status;
}

SpvcacheOptStatus spvcache_opt_specialize(SpvcacheOptContext *context,
                                          const SpvcacheOptModule *module,
                                          const SpvcacheOptRequest *request,
                                          SpvcacheOptResult *result)
{
    return answer((Call){context, module, false}, request, result);
}

int spvcache_opt_validate(SpvcacheOptContext *context, const SpvcacheOptRequest *request,
                          SpvcacheOptResult *result)
{
    return answer((Call){context, NULL, true}, request, result) == SPVCACHE_OPT_UNCHANGED;
}

SpvcacheOptStatus spvcache_opt_run(SpvcacheOptContext *context, const SpvcacheOptRequest *request,
                                   SpvcacheOptResult *result)
{
    return spvcache_opt_specialize(context, NULL, request, result);
}

SpvcacheOptModule *spvcache_opt_prepare(const void *code, size_t size)
{
    int saved_errno = errno;
    size = code ? size : 0;
    SpvcacheOptModule *module =
        size < PTRDIFF_MAX - sizeof *module ? malloc(sizeof *module + size) : NULL;
    if (module) {
        module->size = size;
        module->prepared =
            size ? prepared_module_create(memcpy(module->words, code, size), size) : NULL;
    }
    errno = saved_errno;
    return module;
}

void spvcache_opt_discard(SpvcacheOptModule *module)
{
    if (module)
        prepared_module_destroy(module->prepared);
    free(module);
}

void spvcache_opt_release(SpvcacheOptResult *result)
{
    if (!result || !result->storage)
        return;
    free(result->storage);
    result->storage = NULL;
    result->code = NULL;
    result->size = 0;
}

const char *spvcache_opt_version(void)
{
    return SPVCACHE_VERSION;
}

uint64_t spvcache_opt_fingerprint(void)
{
    return optimizer_version();
}
