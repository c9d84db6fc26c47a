/*
 * The specialization info of a stage always stays: Vulkan ignores the ids that a variant no longer
 * has, and a stage that gets no variant still needs them.
 */
#include "clients/layer/preprocess.h"

#include "clients/layer/modules.h"
#include "clients/lib/get.h"
#include "clients/lib/stage.h"

struct Site {
    Module *module;               /* the application's, or NULL */
    const SpvcacheResult *result; /* NULL if nothing was asked */
    VkShaderModule temporary;     /* made for this call */
};

static SpvcacheRequest request_for(const Stage *stage, const void *code, size_t size)
{
    return stage_request(code, size, stage->pName, stage->stage, stage->pSpecializationInfo);
}

bool preprocess_stage_can_gain(Device *device, PipelineView *view, uint32_t index)
{
    const Stage *stage = &view->stages[index];
    return stage->module
               ? modules_find(device, stage->module) != NULL
               : pipeline_info_chained_code(stage) && pipeline_info_code_can_gain(view, index);
}

/* False for a stage that is left alone. */
static bool make_request(Device *device, Pipeline *pipeline, uint32_t index,
                         SpvcacheRequest *request)
{
    const Stage *stage = &pipeline->view.stages[index];
    Site *site = &pipeline->sites[index];
    const VkShaderModuleCreateInfo *chained = pipeline_info_chained_code(stage);
    if (stage->module) {
        if (!(site->module = modules_find(device, stage->module)))
            return false;
        *request = request_for(stage, site->module->code, site->module->size);
        request->flags |= site->module->was_late ? SPVCACHE_NO_WAIT : 0;
        registry_lock();
        request->ticket = site->module->ticket;
        registry_unlock();
    } else if (chained && pipeline_info_code_can_gain(&pipeline->view, index)) {
        *request = request_for(stage, chained->pCode, chained->codeSize);
    } else {
        return false;
    }
    return selection_has(&device->instance->selection, request->code, request->size);
}

bool preprocess_applies(const Pipeline *pipeline)
{
    return pipeline->is_asked && !*pipeline->handle && pipeline->view.stage_count > 0 &&
           !(pipeline->view.flags & VK_PIPELINE_CREATE_DISABLE_OPTIMIZATION_BIT);
}

static void add_requests(Device *device, Pipeline *pipeline, SpvcacheRequest *requests,
                         Answered *answered)
{
    for (uint32_t i = 0; i < pipeline->view.stage_count; i++) {
        Site *site = &pipeline->sites[i];
        SpvcacheRequest *request = &requests[answered->count];
        if (!make_request(device, pipeline, i, request))
            continue;
        if (pipeline->view.flags & VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT)
            request->flags |= SPVCACHE_NO_WAIT;
        site->result = &answered->results[answered->count++];
    }
}

static void exchange(const Device *device, const SpvcacheRequest *requests, Answered answered)
{
    answered.results[0].struct_size = sizeof *answered.results;
    uint64_t start = trace_now();
    get_many_for(device->instance->client, NULL, requests, answered.results, answered.count);
    uint64_t waited = trace_now() - start;
    for (size_t i = 0; i < answered.count; i++)
        trace_answer(device->trace, &requests[i], &answered.results[i], i == 0 ? waited : 0);
}

/* True if there is code to use. With a stage unanswered there is none, or the driver would compile
 * a mixture that no later launch asks for. */
static bool take_answers(const Pipeline *pipeline)
{
    bool any_optimized = false;
    bool all_answered = true;
    for (const Site *site = pipeline->sites; site < pipeline->sites + pipeline->view.stage_count;
         site++) {
        if (!site->result)
            continue;
        SpvcacheStatus status = site->result->status;
        any_optimized |= status == SPVCACHE_OPTIMIZED;
        all_answered &= status == SPVCACHE_OPTIMIZED || status == SPVCACHE_UNCHANGED ||
                        status == SPVCACHE_INVALID;
        if (!site->module)
            continue;
        if (status == SPVCACHE_TIMED_OUT)
            site->module->was_late = true;
        registry_lock();
        site->module->ticket = site->result->ticket;
        registry_unlock();
    }
    return any_optimized && all_answered;
}

static bool replace_module(Device *device, Site *site, Stage *stage, VkShaderModuleCreateInfo code)
{
    code.flags = site->module->flags;
    VkShaderModule made = VK_NULL_HANDLE;
    uint64_t start = trace_now();
    VkResult result = device->next.CreateShaderModule(device->handle, &code, NULL, &made);
    trace_driver_time(device->trace, start);
    if (result != VK_SUCCESS) {
        trace_log(device->trace, "the driver refused our module (%d)", result);
        return false;
    }
    stage->module = site->temporary = made;
    return true;
}

/* Our code goes to the driver by the route that the original took. */
static bool replace_code(Device *device, Scratch *scratch, Site *site, Stage *stage)
{
    VkShaderModuleCreateInfo code = {CODE_TYPE, .codeSize = site->result->size,
                                     .pCode = site->result->code};
    if (site->module)
        return replace_module(device, site, stage, code);
    VkShaderModuleCreateInfo *chained = chain_edit(scratch, &stage->pNext, CODE_TYPE);
    if (chained) {
        chained->codeSize = code.codeSize;
        chained->pCode = code.pCode;
    }
    return chained != NULL;
}

static bool is_optimized(const Site *site)
{
    return site->result && site->result->status == SPVCACHE_OPTIMIZED;
}

static PipelineInfo *with_our_code(Device *device, Scratch *scratch, const Pipeline *pipeline)
{
    PipelineInfo *ours = scratch_copy(scratch, &pipeline->original, sizeof *ours);
    Stage *stages = ours ? pipeline_info_edit_stages(scratch, ours) : NULL;
    for (uint32_t i = 0; stages && i < pipeline->view.stage_count; i++)
        if (is_optimized(&pipeline->sites[i]) &&
            !replace_code(device, scratch, &pipeline->sites[i], &stages[i]))
            return NULL;
    return stages ? ours : NULL;
}

Answered preprocess(Device *device, Scratch *scratch, Pipeline *pipelines, uint32_t count)
{
    size_t total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += preprocess_applies(&pipelines[i]) ? pipelines[i].view.stage_count : 0;
    if (total == 0)
        return (Answered){0};
    Site *sites = scratch_array(scratch, total, sizeof *sites);
    SpvcacheRequest *requests = scratch_array(scratch, total, sizeof *requests);
    Answered answered = {scratch_array(scratch, total, sizeof *answered.results), 0};
    if (!sites || !requests || !answered.results)
        return (Answered){0};

    for (Pipeline *pipeline = pipelines; pipeline < pipelines + count; pipeline++) {
        if (!preprocess_applies(pipeline))
            continue;
        pipeline->sites = sites;
        sites += pipeline->view.stage_count;
        add_requests(device, pipeline, requests, &answered);
    }
    if (answered.count > 0)
        exchange(device, requests, answered);
    for (Pipeline *pipeline = pipelines; pipeline < pipelines + count; pipeline++)
        if (pipeline->sites && take_answers(pipeline))
            pipeline->ours = with_our_code(device, scratch, pipeline);
    return answered;
}

void preprocess_release(Device *device, Answered answered, const Pipeline *pipelines,
                        uint32_t count)
{
    for (const Pipeline *pipeline = pipelines; pipeline < pipelines + count; pipeline++)
        for (uint32_t i = 0; pipeline->sites && i < pipeline->view.stage_count; i++)
            if (pipeline->sites[i].temporary)
                device->next.DestroyShaderModule(device->handle, pipeline->sites[i].temporary,
                                                 NULL);
    for (size_t i = 0; i < answered.count; i++)
        spvcache_release(&answered.results[i]);
}
