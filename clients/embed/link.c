/* spvcache_opt_link: the stages of one pipeline together. */
#include "passes/link.h"
#include "clients/embed/context.h"
#include "clients/embed/float_mode.h"
#include "clients/embed/request.h"
#include "clients/embed/result.h"

#include <errno.h>
#include <stdlib.h>

/* The caller's arrays, whose elements may be of another version's size. */
typedef struct Call {
    const SpvcacheOptRequest *requests;
    SpvcacheOptResult *results;
    size_t count;
} Call;

static const SpvcacheOptRequest *given_at(Call call, size_t index)
{
    return (const void *)((const char *)call.requests + index * call.requests->struct_size);
}

static SpvcacheOptRequest request_at(Call call, size_t index)
{
    return request_whole(given_at(call, index), call.requests->struct_size);
}

static SpvcacheOptResult *result_at(Call call, size_t index)
{
    return (void *)((char *)call.results + index * call.results->struct_size);
}

static void hand_back(Call call, size_t index)
{
    SpvcacheOptRequest request = request_at(call, index);
    *result_at(call, index) =
        (SpvcacheOptResult){call.results->struct_size, .code = request.code, .size = request.size};
}

static bool has_failed(const SpvcacheOptResult *result)
{
    return result->status == SPVCACHE_OPT_INVALID || result->status == SPVCACHE_OPT_FAILED;
}

static bool read_stage(Call call, size_t index, Optimizer *optimizer, LinkedStage *stage)
{
    SpvcacheOptRequest request = request_at(call, index);
    SpvcacheOptResult *result = result_at(call, index);
    *stage = (LinkedStage){.code = request.code, .size = request.size};
    Steps steps = {0};
    bool good = request_accept(given_at(call, index), call.requests->struct_size, &steps, result);
    if (good && arguments_replace_job(&steps)) {
        conclude(result, SPVCACHE_OPT_INVALID, "a stage's arguments may only set the validator");
        good = false;
    }
    good = good && request_validate(optimizer, &request, &steps, result) &&
           request_options(&request, &stage->options, result);
    steps_release(&steps);
    return good;
}

/* Gives the index of a stage that failed, or the count. */
static size_t link_stages(Call call, Optimizer *optimizer, LinkedStage *stages)
{
    for (size_t i = 0; i < call.count; i++)
        if (!read_stage(call, i, optimizer, &stages[i]))
            return i;
    const LinkedStage *culprit = optimize_linked(optimizer, stages, call.count);
    for (size_t i = culprit ? (size_t)(culprit - stages) : 0; i < call.count; i++) {
        SpvcacheOptRequest request = request_at(call, i);
        request_conclude(&request, &stages[i].result, result_at(call, i));
        if (has_failed(result_at(call, i)))
            return i;
    }
    return call.count;
}

/* A stage that has lost outputs does not fit the original of the next. */
static SpvcacheOptStatus fail_all(Call call, size_t culprit)
{
    SpvcacheOptResult cause = *result_at(call, culprit);
    char reason[sizeof cause.reason];
    snprintf(reason, sizeof reason, "request %u: %.230s", (unsigned)culprit, cause.reason);
    for (size_t i = 0; i < call.count; i++) {
        free(result_at(call, i)->storage);
        hand_back(call, i);
        conclude(result_at(call, i), cause.status, reason);
    }
    SpvcacheOptRequest request = request_at(call, culprit);
    tell(&request, SPVCACHE_OPT_LEVEL_ERROR, reason);
    return cause.status;
}

static SpvcacheOptStatus carry_out(Call call, SpvcacheOptContext *context)
{
    Optimizer *optimizer = context_borrow(context);
    LinkedStage *stages = optimizer ? calloc(call.count, sizeof *stages) : NULL;
    if (!stages)
        conclude(call.results, SPVCACHE_OPT_FAILED, NO_MEMORY);
    size_t culprit = stages ? link_stages(call, optimizer, stages) : 0;
    SpvcacheOptStatus status = SPVCACHE_OPT_OPTIMIZED;
    for (size_t i = 0; stages && i < call.count; i++) {
        if (stages[i].size > LARGEST_KEPT_BYTES || stages[i].result.refused_bytes)
            context = NULL;
        if (result_at(call, i)->status == SPVCACHE_OPT_UNCHANGED)
            status = SPVCACHE_OPT_UNCHANGED;
        free(stages[i].storage);
        free((void *)stages[i].options.spec);
    }
    free(stages);
    if (optimizer)
        context_give_back(context, optimizer);
    return culprit < call.count ? fail_all(call, culprit) : status;
}

SpvcacheOptStatus spvcache_opt_link(SpvcacheOptContext *context, const SpvcacheOptRequest *requests,
                                    SpvcacheOptResult *results, size_t count)
{
    if (count == 0 || requests->struct_size < OLDEST_REQUEST_SIZE ||
        results->struct_size < sizeof *results)
        return SPVCACHE_OPT_INVALID;
    int saved_errno = errno;
    FloatMode callers_mode = float_mode_reset();
    Call call = {requests, results, count};
    for (size_t i = 0; i < count; i++)
        hand_back(call, i);
    SpvcacheOptStatus status = carry_out(call, context);
    float_mode_restore(callers_mode);
    errno = saved_errno;
    return status;
}
