/*
 * The driver is asked for each pipeline by creating it with compiling forbidden: from the
 * originals, from the identifiers of our code, and from that code itself. A hit is the real
 * pipeline. The rest is compiled in one call, and what fails with our code is tried again with the
 * originals. A question whose answer would only be counted may be left out: see skip_question.
 */
#include "clients/layer/pipeline_call.h"

#include "clients/layer/identifiers.h"

#include <string.h>

#define FOR_PIPELINES(pipeline, call)                                                              \
    for (Pipeline *pipeline = (call)->pipelines;                                                   \
         pipeline < (call)->pipelines + (call)->arguments.count; pipeline++)

enum {
    NO_COMPILING = VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT,
    EARLY_RETURN = VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT,
};

/* So that slow misses add under 1% to compiles that take a few milliseconds each. */
enum { SKIPPED_AFTER_COMPILE = 32 };

static VkResult call_driver(const Device *device, const PipelineArguments *a,
                            VkDeferredOperationKHR operation)
{
    VkResult result;
    uint64_t start = trace_now();
    if (a->type == VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO)
        result = device->next.CreateGraphicsPipelines(device->handle, a->cache, a->count, a->infos,
                                                      a->allocator, a->handles);
    else if (a->type == VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO)
        result = device->next.CreateComputePipelines(device->handle, a->cache, a->count, a->infos,
                                                     a->allocator, a->handles);
    else if (a->type == VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_NV)
        result = device->next.CreateRayTracingPipelinesNV(device->handle, a->cache, a->count,
                                                          a->infos, a->allocator, a->handles);
    else
        result = device->next.CreateRayTracingPipelinesKHR(
            device->handle, operation, a->cache, a->count, a->infos, a->allocator, a->handles);
    trace_driver_time(device->trace, start);
    return result;
}

static void destroy(const PipelineCall *call, VkPipeline *handle)
{
    call->device->next.DestroyPipeline(call->device->handle, *handle, call->arguments.allocator);
    *handle = VK_NULL_HANDLE;
}

static void trace_chained_code(PipelineCall *call, Pipeline *pipeline)
{
    const PipelineView *view = &pipeline->view;
    HashedCodes *hashed = &pipeline->hashed;
    for (uint32_t i = 0; i < view->stage_count; i++) {
        const VkShaderModuleCreateInfo *chained = pipeline_info_chained_code(&view->stages[i]);
        if (!chained)
            continue;
        ObjectId id = trace_shader(call->device->trace, chained->pCode, chained->codeSize);
        if (!hashed->codes && call->device->recorder.spool)
            hashed->codes = scratch_array(&call->scratch, view->stage_count, sizeof(HashedCode));
        if (hashed->codes)
            hashed->codes[hashed->count++] = (HashedCode){chained->pCode, chained->codeSize, id};
    }
}

/* False without memory. */
static bool list_pipelines(PipelineCall *call)
{
    const PipelineArguments *arguments = &call->arguments;
    size_t size = pipeline_info_size(arguments->type);
    call->batch = *arguments;
    call->batch.infos = scratch_array(&call->scratch, arguments->count, size);
    call->batch.handles = scratch_array(&call->scratch, arguments->count, sizeof(VkPipeline));
    call->batch_members = scratch_array(&call->scratch, arguments->count, sizeof(Pipeline *));
    if (!call->batch.infos || !call->batch.handles || !call->batch_members ||
        !(call->pipelines = scratch_array(&call->scratch, arguments->count, sizeof(Pipeline))))
        return false;

    bool may_ask = call->device->answers != ANSWERS_NONE;
    for (uint32_t i = 0; i < arguments->count; i++) {
        Pipeline *pipeline = &call->pipelines[i];
        memcpy(&pipeline->original, (const char *)arguments->infos + i * size, size);
        pipeline->view = pipeline_info_view(&pipeline->original);
        pipeline->result = VK_PIPELINE_COMPILE_REQUIRED;
        pipeline->handle = &arguments->handles[i];
        *pipeline->handle = VK_NULL_HANDLE;
        may_ask &= !pipeline_info_has_base_index(&pipeline->original);
        trace_chained_code(call, pipeline);
    }
    FOR_PIPELINES (pipeline, call)
        pipeline->is_asked =
            may_ask && pipeline_info_can_be_asked(call->device->trace, &pipeline->original);
    return true;
}

/* Whether the caller will take a compile, and a question in vain would matter beside that. Ray
 * tracing compiles for long, and RADV does not search for a quick link. */
static bool is_ordinary(const Pipeline *pipeline)
{
    return !(pipeline->view.flags & NO_COMPILING) &&
           !pipeline_info_traces_rays(&pipeline->original) &&
           !pipeline_info_links_quickly(&pipeline->original);
}

/*
 * For a question that decides nothing. It is left out if feedback will give the answer. Otherwise,
 * where misses are slow, it is left out for a while after each compile, since those come in runs.
 */
static void skip_question(PipelineCall *call, Pipeline *pipeline)
{
    Device *device = call->device;
    if (device->has_feedback)
        pipeline->feedback = feedback_new(&call->scratch, &pipeline->original, &pipeline->view);
    pipeline->skips_question =
        pipeline->feedback || (device->questions_to_skip > 0 && device->questions_to_skip-- > 0);
}

static bool may_skip_question(const Device *device, const Pipeline *pipeline)
{
    return (device->has_feedback || device->questions_to_skip > 0) && is_ordinary(pipeline);
}

static VkResult ask_driver(PipelineCall *call, PipelineInfo info, VkPipeline *handle)
{
    if (!pipeline_info_forbid_compiling(&call->scratch, &info))
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    PipelineArguments one = call->arguments;
    one.count = 1;
    one.infos = &info;
    one.handles = handle;
    VkResult result = call_driver(call->device, &one, VK_NULL_HANDLE);
    if (result == VK_SUCCESS)
        call->device->answers = ANSWERS_TRUE;
    else
        *handle = VK_NULL_HANDLE;
    return result;
}

/* Whoever chose shaders wants to see our code, and an identifier would bring back the original. */
static bool must_be_ours(const Device *device, const Pipeline *pipeline)
{
    return device->instance->selection.is_chosen &&
           (pipeline->ours || identifiers_replace_code(pipeline->view));
}

static bool can_gain(Device *device, Pipeline *pipeline)
{
    for (uint32_t i = 0; i < pipeline->view.stage_count; i++)
        if (preprocess_stage_can_gain(device, &pipeline->view, i))
            return true;
    return false;
}

/* In a cache from before the layer, looking for our code would slow every hit. */
static void take_originals(Device *device, Pipeline *pipeline)
{
    bool is_first_sign = device->our_code == OUR_CODE_UNSEEN &&
                         (identifiers_replace_code(pipeline->view) || can_gain(device, pipeline));
    if (pipeline->ours || is_first_sign)
        device->our_code = OUR_CODE_MISSING;
    pipeline->ours = NULL;
}

static void ask_for_originals(PipelineCall *call)
{
    FOR_PIPELINES (pipeline, call) {
        if (!pipeline->is_asked || pipeline->is_had || must_be_ours(call->device, pipeline))
            continue;
        if (may_skip_question(call->device, pipeline) && !can_gain(call->device, pipeline))
            skip_question(call, pipeline);
        if (pipeline->skips_question)
            continue;
        pipeline->result = ask_driver(call, pipeline->original, pipeline->handle);
        pipeline->is_had = pipeline->result == VK_SUCCESS;
        if (pipeline->is_had)
            take_originals(call->device, pipeline);
    }
}

/* A bit for each stage to which `info` gives other code; none if there are too many stages. */
static uint32_t changed_stages(const Pipeline *pipeline, const PipelineInfo *info)
{
    const PipelineView *view = &pipeline->view;
    const Stage *stages = pipeline_info_view(info).stages;
    uint32_t changed = 0;
    for (uint32_t i = 0; view->stage_count <= 32 && i < view->stage_count; i++)
        if (stages[i].module != view->stages[i].module || stages[i].pNext != view->stages[i].pNext)
            changed |= UINT32_C(1) << i;
    return changed;
}

/* True if some pipeline has had our code before, but must be asked for with that code. */
static bool ask_by_identifiers(PipelineCall *call)
{
    bool needs_code = false;
    FOR_PIPELINES (pipeline, call) {
        PipelineInfo info = pipeline->original;
        if (!preprocess_applies(pipeline) || pipeline->ours ||
            !identifiers_substitute(call->device, &call->scratch, &info, &pipeline->view))
            continue;
        if (!identifiers_suffice(&pipeline->original, pipeline->view)) {
            needs_code = true;
            continue;
        }
        pipeline->is_identified = ask_driver(call, info, pipeline->handle) == VK_SUCCESS;
        pipeline->is_had = pipeline->is_identified;
        pipeline->missed_stages = pipeline->is_had ? 0 : changed_stages(pipeline, &info);
        call->device->our_code = pipeline->is_had ? OUR_CODE_FOUND : OUR_CODE_MISSING;
    }
    return needs_code;
}

/* A question in vain can take a millisecond, so none is repeated ahead of a compile. */
static bool is_known_to_be_missing(const Device *device, const Pipeline *pipeline)
{
    return pipeline->missed_stages != 0 && device->answers == ANSWERS_TRUE &&
           !(pipeline->view.flags & NO_COMPILING) &&
           pipeline->missed_stages == changed_stages(pipeline, pipeline->ours);
}

/* `is_last` if nothing but a compile of our code can follow a miss. */
static void ask_for_ours(PipelineCall *call, bool is_last)
{
    call->answered =
        preprocess(call->device, &call->scratch, call->pipelines, call->arguments.count);
    FOR_PIPELINES (pipeline, call) {
        if (!pipeline->ours || is_known_to_be_missing(call->device, pipeline))
            continue;
        if (is_last && may_skip_question(call->device, pipeline))
            skip_question(call, pipeline);
        pipeline->is_had = !pipeline->skips_question &&
                           ask_driver(call, *pipeline->ours, pipeline->handle) == VK_SUCCESS;
    }
}

/* For the application's own question, asking was all. */
static bool is_refused(const Pipeline *pipeline)
{
    return pipeline->is_asked && !pipeline->is_had && (pipeline->view.flags & NO_COMPILING);
}

static VkResult compile(PipelineCall *call, VkDeferredOperationKHR operation)
{
    PipelineArguments *batch = &call->batch;
    size_t size = pipeline_info_size(batch->type);
    bool is_changed = false;
    batch->count = 0;
    FOR_PIPELINES (pipeline, call) {
        if (is_refused(pipeline) && (pipeline->view.flags & EARLY_RETURN))
            break;
        if (*pipeline->handle || is_refused(pipeline))
            continue;
        PipelineInfo info = pipeline->ours ? *pipeline->ours : pipeline->original;
        if (pipeline->feedback)
            feedback_attach(pipeline->feedback, &info);
        memcpy((char *)batch->infos + batch->count * size, &info, size);
        batch->handles[batch->count] = VK_NULL_HANDLE;
        call->batch_members[batch->count++] = pipeline;
        is_changed |= pipeline->ours || pipeline->feedback;
    }
    if (batch->count == 0)
        return VK_SUCCESS;
    PipelineArguments arguments = *batch;
    if (!is_changed && batch->count == call->arguments.count)
        arguments.infos = call->arguments.infos;
    return call_driver(call->device, &arguments, operation);
}

/* True if any that is not made had our code. */
static bool drop_our_code(PipelineCall *call)
{
    bool dropped = false;
    FOR_PIPELINES (pipeline, call) {
        if (!*pipeline->handle && pipeline->ours) {
            pipeline->ours = NULL;
            dropped = true;
        }
    }
    return dropped;
}

VkResult pipeline_call_start(PipelineCall *call, VkDeferredOperationKHR operation)
{
    Device *device = call->device;
    if (!list_pipelines(call))
        return call_driver(device, &call->arguments, operation);
    if (device->instance->selection.is_chosen) {
        ask_for_ours(call, false);
        ask_for_originals(call);
        return compile(call, operation);
    }
    /* A cache mostly has our code throughout or not at all. Where it has not, identifiers serve
     * only a pipeline for which the daemon gives no code. */
    bool expects_ours = device->our_code != OUR_CODE_MISSING;
    if (expects_ours && ask_by_identifiers(call)) {
        ask_for_ours(call, false);
        ask_for_originals(call);
    } else {
        ask_for_originals(call);
        ask_for_ours(call, true);
    }
    if (!expects_ours)
        ask_by_identifiers(call);
    if (device->answers != ANSWERS_TRUE)
        drop_our_code(call);
    return compile(call, operation);
}

static void take_batch(PipelineCall *call)
{
    for (uint32_t i = 0; i < call->batch.count; i++)
        *call->batch_members[i]->handle = call->batch.handles[i];
}

/* A driver that does not have what it has just compiled says no to everything. */
static void test_answers(PipelineCall *call, const Pipeline *compiled)
{
    VkPipeline again = VK_NULL_HANDLE;
    VkResult result =
        ask_driver(call, compiled->ours ? *compiled->ours : compiled->original, &again);
    if (result == VK_SUCCESS)
        destroy(call, &again);
    else if (atomic_compare_exchange_strong(&call->device->answers, &(Answers){ANSWERS_UNTESTED},
                                            ANSWERS_NONE))
        trace_log(call->device->trace,
                  "shaders are left as they are: the driver does not say which pipelines it has");
}

static TallyCounter origin_of(const Device *device, const Pipeline *pipeline)
{
    if (pipeline->is_had || pipeline->view.work == WORK_LOAD)
        return TALLY_DRIVER_HAD;
    if (pipeline->view.work == WORK_LINK)
        return TALLY_LINKED;
    if (pipeline->skips_question)
        return pipeline->feedback ? feedback_origin(pipeline->feedback) : TALLY_NOT_ASKED;
    return pipeline->is_asked && device->answers == ANSWERS_TRUE ? TALLY_COMPILED : TALLY_NOT_ASKED;
}

static void note_made(PipelineCall *call, const Pipeline *pipeline)
{
    Device *device = call->device;
    if (pipeline->is_asked && !pipeline->is_had && device->answers == ANSWERS_UNTESTED)
        test_answers(call, pipeline);
    TallyCounter origin = origin_of(device, pipeline);
    if (pipeline->ours) {
        identifiers_record(device, &pipeline->original, pipeline->ours);
        device->our_code = origin == TALLY_COMPILED ? OUR_CODE_MISSING : OUR_CODE_FOUND;
    }
    if (pipeline->view.work != WORK_NONE)
        trace_pipeline(device->trace, origin, pipeline->ours || pipeline->is_identified);
    if (pipeline->skips_question && origin == TALLY_NOT_ASKED)
        tally_add(device->trace->tally, TALLY_ASKING_SKIPPED, 1);
    if (device->has_slow_misses && origin == TALLY_COMPILED && !pipeline->feedback &&
        is_ordinary(pipeline))
        device->questions_to_skip = SKIPPED_AFTER_COMPILE;
    record_pipeline(device, &pipeline->original, pipeline->hashed,
                    pipeline->view.flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR, *pipeline->handle);
}

/* Gives the call the outcome that it would have had in one piece. */
static VkResult conclude(PipelineCall *call, VkResult result)
{
    bool has_ended = false;
    FOR_PIPELINES (pipeline, call) {
        if (*pipeline->handle && has_ended)
            destroy(call, pipeline->handle);
        if (*pipeline->handle) {
            note_made(call, pipeline);
        } else if (!has_ended) {
            has_ended = pipeline->view.flags & EARLY_RETURN;
            if (is_refused(pipeline) && result >= 0)
                result = pipeline->result;
        }
    }
    return result;
}

VkResult pipeline_call_finish(PipelineCall *call, VkResult result)
{
    if (call->pipelines) {
        take_batch(call);
        if (result < 0 && drop_our_code(call)) {
            trace_log(call->device->trace,
                      "the driver refused a pipeline (%d); trying the originals", result);
            result = compile(call, VK_NULL_HANDLE);
            take_batch(call);
        }
        result = conclude(call, result);
    } else if (result == VK_SUCCESS) {
        record_dropped(call->device, call->arguments.count);
    }
    pipeline_call_release(call);
    return result;
}

void pipeline_call_release(PipelineCall *call)
{
    if (call->pipelines)
        preprocess_release(call->device, call->answered, call->pipelines, call->arguments.count);
    scratch_release(&call->scratch);
    call->pipelines = NULL;
}

static VkResult create(VkDevice handle, PipelineArguments arguments)
{
    PipelineCall call = {state_device(handle), .arguments = arguments};
    return pipeline_call_finish(&call, pipeline_call_start(&call, VK_NULL_HANDLE));
}

VkResult pipeline_call_graphics(VkDevice handle, VkPipelineCache cache, uint32_t count,
                                const VkGraphicsPipelineCreateInfo *infos,
                                const VkAllocationCallbacks *allocator, VkPipeline *pipelines)
{
    return create(handle, (PipelineArguments){VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                              cache, count, infos, allocator, pipelines});
}

VkResult pipeline_call_compute(VkDevice handle, VkPipelineCache cache, uint32_t count,
                               const VkComputePipelineCreateInfo *infos,
                               const VkAllocationCallbacks *allocator, VkPipeline *pipelines)
{
    return create(handle, (PipelineArguments){VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, cache,
                                              count, infos, allocator, pipelines});
}

VkResult pipeline_call_ray_tracing_nv(VkDevice handle, VkPipelineCache cache, uint32_t count,
                                      const VkRayTracingPipelineCreateInfoNV *infos,
                                      const VkAllocationCallbacks *allocator, VkPipeline *pipelines)
{
    return create(handle, (PipelineArguments){VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_NV,
                                              cache, count, infos, allocator, pipelines});
}
