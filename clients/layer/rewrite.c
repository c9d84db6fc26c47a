/*
 * The specialization info of a stage always stays: Vulkan ignores the ids that a variant no longer
 * has, and a stage that gets no variant still needs them. Without memory nothing is replaced.
 */
#include "clients/layer/rewrite.h"

#include "clients/layer/ask.h"
#include "clients/layer/chain.h"
#include "clients/layer/modules.h"
#include "clients/layer/pipeline_info.h"
#include "clients/lib/stage.h"

#include <stdlib.h>
#include <string.h>

/* One stage of the copy. */
struct Site {
    VkPipelineShaderStageCreateInfo *stage;
    bool forbids_compiling;
    Module *module;           /* the application's, or NULL */
    SpvcacheResult *result;   /* NULL if nothing was asked */
    VkShaderModule temporary; /* made for this call */
    void *chain;              /* likewise */
};

static PipelineView view_at(PipelineInfos infos, uint32_t index)
{
    return pipeline_info_view((const char *)infos.first + index * pipeline_info_size(infos.type));
}

static bool is_understood(const Trace *trace, PipelineInfos infos)
{
    for (uint32_t i = 0; i < infos.count; i++) {
        PipelineView view = view_at(infos, i);
        if (!chain_suits_pipeline(trace, view.chain))
            return false;
        for (uint32_t s = 0; s < view.stage_count; s++)
            if (!chain_suits_shader(trace, view.stages[s].pNext))
                return false;
    }
    return true;
}

static void copy_and_list_sites(Rewrite *rewrite, PipelineInfos infos)
{
    size_t total = 0;
    for (uint32_t i = 0; i < infos.count; i++)
        total += view_at(infos, i).stage_count;
    if (total == 0)
        return;
    size_t size = pipeline_info_size(infos.type);
    rewrite->copy = calloc(infos.count, size);
    rewrite->stages = calloc(total, sizeof *rewrite->stages);
    rewrite->sites = calloc(total, sizeof *rewrite->sites);
    if (!rewrite->copy || !rewrite->stages || !rewrite->sites)
        return;

    memcpy(rewrite->copy, infos.first, infos.count * size);
    for (uint32_t i = 0; i < infos.count; i++) {
        PipelineView view = view_at(infos, i);
        if (view.stage_count == 0)
            continue;
        VkPipelineShaderStageCreateInfo *stages = pipeline_info_own_stages(
            (char *)rewrite->copy + i * size, &view, rewrite->stages + rewrite->site_count);
        for (uint32_t s = 0; s < view.stage_count; s++)
            rewrite->sites[rewrite->site_count++] = (Site){
                .stage = &stages[s],
                .forbids_compiling = view.forbids_compiling,
                .module = registry_find(&rewrite->device->modules, REGISTRY_KEY(stages[s].module)),
            };
    }
}

static void mark_replaced(Rewrite *rewrite)
{
    rewrite->infos = rewrite->copy;
    rewrite->replaced = true;
}

static void replace_module(Rewrite *rewrite, Site *site, const void *code, size_t size)
{
    const Device *device = rewrite->device;
    VkShaderModuleCreateInfo info = modules_info(site->module, code, size);
    VkShaderModule made = VK_NULL_HANDLE;
    VkResult result = device->next.CreateShaderModule(device->handle, &info, NULL, &made);
    if (result != VK_SUCCESS) {
        trace_log(device->trace, "the driver refused a stage's module (%d)", result);
        return;
    }
    site->stage->module = site->temporary = made;
    mark_replaced(rewrite);
}

/* False if the stage has no code, or its module already holds the best there is. */
static bool make_request(Device *device, const Site *site, SpvcacheRequest *request)
{
    const VkPipelineShaderStageCreateInfo *stage = site->stage;
    const VkShaderModuleCreateInfo *chained =
        chain_find(stage->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    const Module *module = site->module;
    if (module && module->has_variants) {
        *request = ask_for_module(module->original, module->size);
        stage_ask_for_variant(request, stage->pName, stage->stage, stage->pSpecializationInfo);
        registry_lock();
        request->ticket = module->ticket;
        registry_unlock();
    } else if (!stage->module && chained && !modules_stays_original(device, chained)) {
        *request = ask_for_stage(device, chained->pCode, chained->codeSize, stage->pName,
                                 stage->stage, stage->pSpecializationInfo);
    } else {
        return false;
    }
    if (site->forbids_compiling || (module && module->was_late))
        request->flags |= SPVCACHE_NO_WAIT;
    return true;
}

static void ask_for_sites(Rewrite *rewrite)
{
    SpvcacheRequest *requests = calloc(rewrite->site_count, sizeof *requests);
    rewrite->results = calloc(rewrite->site_count, sizeof *rewrite->results);
    for (size_t i = 0; requests && rewrite->results && i < rewrite->site_count; i++)
        if (make_request(rewrite->device, &rewrite->sites[i], &requests[rewrite->result_count]))
            rewrite->sites[i].result = &rewrite->results[rewrite->result_count++];
    ask(rewrite->device, requests, rewrite->results, rewrite->result_count);
    free(requests);
}

static void use_result(Rewrite *rewrite, Site *site)
{
    SpvcacheResult *result = site->result;
    if (!result || result->status != SPVCACHE_OPTIMIZED)
        return;
    if (site->module) {
        /* The old one may have lapsed. */
        registry_lock();
        site->module->ticket = result->ticket;
        registry_unlock();
        replace_module(rewrite, site, result->code, result->size);
        spvcache_release(result);
    } else if ((site->chain = chain_with_code(site->stage->pNext, result->code, result->size))) {
        site->stage->pNext = site->chain;
        mark_replaced(rewrite);
    }
}

Rewrite rewrite_optimized(Device *device, PipelineInfos infos)
{
    Rewrite rewrite = {.infos = infos.first, .device = device};
    if (is_understood(device->trace, infos))
        copy_and_list_sites(&rewrite, infos);
    if (rewrite.site_count > 0)
        ask_for_sites(&rewrite);
    for (size_t i = 0; i < rewrite.site_count; i++)
        use_result(&rewrite, &rewrite.sites[i]);
    return rewrite;
}

/* The first of NV's shader groups must name the same modules as its pipeline. */
static bool has_shader_groups(PipelineInfos infos)
{
    for (uint32_t i = 0; i < infos.count; i++) {
        const VkGraphicsPipelineShaderGroupsCreateInfoNV *groups =
            chain_find(view_at(infos, i).chain,
                       VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_SHADER_GROUPS_CREATE_INFO_NV);
        if (groups && groups->groupCount > 0)
            return true;
    }
    return false;
}

/* This changes handles alone, so it also serves a call with structures that we do not know. */
Rewrite rewrite_original(Device *device, PipelineInfos infos)
{
    Rewrite rewrite = {.infos = infos.first, .device = device};
    if (!has_shader_groups(infos))
        copy_and_list_sites(&rewrite, infos);
    for (size_t i = 0; i < rewrite.site_count; i++) {
        const Module *module = rewrite.sites[i].module;
        if (module && module->is_optimized)
            replace_module(&rewrite, &rewrite.sites[i], module->original, module->size);
    }
    return rewrite;
}

void rewrite_release(Rewrite *rewrite)
{
    const Device *device = rewrite->device;
    for (size_t i = 0; i < rewrite->site_count; i++) {
        if (rewrite->sites[i].temporary)
            device->next.DestroyShaderModule(device->handle, rewrite->sites[i].temporary, NULL);
        free(rewrite->sites[i].chain);
    }
    for (size_t i = 0; i < rewrite->result_count; i++)
        spvcache_release(&rewrite->results[i]);
    free(rewrite->results);
    free(rewrite->sites);
    free(rewrite->stages);
    free(rewrite->copy);
    *rewrite = (Rewrite){0};
}
