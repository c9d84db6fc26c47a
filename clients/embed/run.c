/* One call, from the public structures to optimize() and back. */
#include "clients/embed/context.h"
#include "clients/embed/float_mode.h"
#include "clients/embed/request.h"
#include "clients/embed/result.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct SpvcacheOptModule {
    PreparedModule *prepared; /* NULL if it could not be; each call then starts from `words` */
    size_t size;
    uint32_t words[];
};

/* False if the optimizer's memory is not worth keeping. */
static bool run_job(Optimizer *optimizer, const SpvcacheOptModule *module,
                    const SpvcacheOptRequest *request, SpvcacheOptResult *result)
{
    OptimizeOptions options;
    OptimizeResult outcome = {0};
    if (request_options(request, &options, result)) {
        if (module && module->prepared)
            optimize_prepared(optimizer, module->prepared, &options, &outcome);
        else
            optimize(optimizer, result->code, result->size, &options, &outcome);
        request_conclude(request, &outcome, result);
    }
    free((void *)options.spec);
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
    if (call.only_validates) {
        if (arguments_validate(optimizer, steps, result))
            conclude(result, SPVCACHE_OPT_UNCHANGED, "");
    } else if (arguments_replace_job(steps)) {
        arguments_run(optimizer, request, steps, result);
    } else if (request_validate(optimizer, request, steps, result)) {
        keeps_memory &= run_job(optimizer, call.module, request, result);
    }
    context_give_back(keeps_memory ? call.context : NULL, optimizer);
}

static SpvcacheOptStatus answer(Call call, const SpvcacheOptRequest *given,
                                SpvcacheOptResult *result)
{
    int saved_errno = errno;
    FloatMode callers_mode = float_mode_reset();
    SpvcacheOptRequest request = request_whole(given, given->struct_size);
    *result = (SpvcacheOptResult){result->struct_size,
                                  .code = call.module ? call.module->words : request.code,
                                  .size = call.module ? call.module->size : request.size};
    Steps steps = {0};
    if (request_accept(given, given->struct_size, &steps, result))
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
