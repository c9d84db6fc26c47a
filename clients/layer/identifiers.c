#include "clients/layer/identifiers.h"

#include "clients/layer/preprocess.h"
#include "clients/layer/variant.h"

#include <string.h>

#define IDENTIFIER_TYPE VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT

typedef VkPipelineShaderStageModuleIdentifierCreateInfoEXT StageIdentifier;

static const StageIdentifier *given_identifier(const Stage *stage)
{
    const StageIdentifier *given = chain_find(stage->pNext, IDENTIFIER_TYPE);
    return given && given->identifierSize > 0 ? given : NULL;
}

bool identifiers_replace_code(PipelineView view)
{
    for (uint32_t i = 0; i < view.stage_count; i++)
        if (given_identifier(&view.stages[i]))
            return true;
    return false;
}

static Identifier identify(const Device *device, const Stage *stage)
{
    VkShaderModuleIdentifierEXT asked = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_IDENTIFIER_EXT};
    const StageIdentifier *given = given_identifier(stage);
    const VkShaderModuleCreateInfo *chained = pipeline_info_chained_code(stage);
    uint64_t start = trace_now();
    if (stage->module) {
        device->next.GetShaderModuleIdentifierEXT(device->handle, stage->module, &asked);
    } else if (chained) {
        VkShaderModuleCreateInfo alone = *chained;
        alone.pNext = NULL;
        device->next.GetShaderModuleCreateInfoIdentifierEXT(device->handle, &alone, &asked);
    }
    trace_driver_time(device->trace, start);
    Identifier identifier = {0};
    uint32_t size = given ? given->identifierSize : asked.identifierSize;
    identifier.size = size <= sizeof identifier.bytes ? size : 0;
    memcpy(identifier.bytes, given ? given->pIdentifier : asked.identifier, identifier.size);
    return identifier;
}

static StageKey key_of(const Device *device, const Stage *stage)
{
    return (StageKey){identify(device, stage),
                      variant_hash(0, stage->pName, stage->stage, stage->pSpecializationInfo)};
}

bool identifiers_suffice(const PipelineInfo *info, PipelineView view)
{
    bool keeps_code = pipeline_info_traces_rays(info) ||
                      view.flags & VK_PIPELINE_CREATE_RETAIN_LINK_TIME_OPTIMIZATION_INFO_BIT_EXT;
    return !keeps_code || identifiers_replace_code(view);
}

static bool put_identifier(Scratch *scratch, Stage *stage, const Identifier *ours)
{
    const uint8_t *bytes = scratch_copy(scratch, ours->bytes, ours->size);
    if (!bytes || !chain_remove(scratch, &stage->pNext, CODE_TYPE) ||
        !chain_remove(scratch, &stage->pNext, IDENTIFIER_TYPE))
        return false;
    StageIdentifier identifier = {IDENTIFIER_TYPE, stage->pNext, ours->size, bytes};
    stage->module = VK_NULL_HANDLE;
    stage->pNext = scratch_copy(scratch, &identifier, sizeof identifier);
    return stage->pNext != NULL;
}

bool identifiers_substitute(Device *device, Scratch *scratch, PipelineInfo *info,
                            PipelineView *view)
{
    if (!device->identifiers.path)
        return false;
    Stage *stages = NULL;
    for (uint32_t i = 0; i < view->stage_count; i++) {
        if (!preprocess_stage_can_gain(device, view, i) && !given_identifier(&view->stages[i]))
            continue;
        StageKey key = key_of(device, &view->stages[i]);
        Identifier ours;
        if (!identifier_file_find(&device->identifiers, &key, &ours))
            continue;
        stages = stages ? stages : pipeline_info_edit_stages(scratch, info);
        if (!stages || !put_identifier(scratch, &stages[i], &ours))
            return false;
    }
    return stages != NULL;
}

void identifiers_record(Device *device, const PipelineInfo *original, const PipelineInfo *ours)
{
    PipelineView before = pipeline_info_view(original);
    const Stage *after = pipeline_info_view(ours).stages;
    for (uint32_t i = 0; device->identifiers.path && i < before.stage_count; i++) {
        if (before.stages[i].module == after[i].module && before.stages[i].pNext == after[i].pNext)
            continue;
        StageKey key = key_of(device, &before.stages[i]);
        Identifier identifier = identify(device, &after[i]);
        if (key.original.size > 0)
            identifier_file_add(&device->identifiers, &key, &identifier);
    }
}
