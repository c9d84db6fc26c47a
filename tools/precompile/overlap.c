/* Drivers leave most fixed state out of their keys, so pipelines with the same shaders often share
 * one. Which state is in them is not known, and waiting for the first costs little. */
#include "tools/precompile/overlap.h"

#include "base/hash.h"
#include "recording/decode.h"
#include "recording/newer.h"

/* Other objects are not read, so these facts are the ones that ask least of the pipeline. */
static bool resolve(void *user, ObjectKind kind, ObjectId id, bool as_code, Resolved *out)
{
    (void)as_code;
    Overlap *overlap = user;
    if (kind == OBJECT_PIPELINE && overlap->library_count < OVERLAP_LIBRARIES)
        overlap->libraries[overlap->library_count++] = id;
    if (kind == OBJECT_CODE)
        overlap->shaders = hash_bytes(overlap->shaders, &id, sizeof id);
    *out = (Resolved){kind, {.subpass_count = MAX_SUBPASSES, .is_library = true}, .handle = id};
    return true;
}

Overlap overlap_read(PipelineSource *source, ObjectId pipeline)
{
    Overlap overlap = {.pipeline = pipeline};
    Object object;
    if (!source->get(source, pipeline, &object) || object.kind != OBJECT_PIPELINE)
        return overlap;
    Decoded decoded;
    DecodeStatus status =
        decode_object(&decoded, &object, &(DecodeCallbacks){&overlap, resolve, NULL});
    const VkGraphicsPipelineCreateInfo *info = decoded.info;
    if (status != DECODE_OK || info->sType != VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO)
        overlap.shaders = 0;
    for (uint32_t i = 0; overlap.shaders != 0 && i < info->stageCount; i++) {
        const VkSpecializationInfo *constants = info->pStages[i].pSpecializationInfo;
        if (constants && constants->pData)
            overlap.shaders = hash_bytes(overlap.shaders, constants->pData, constants->dataSize);
    }
    decoded_free(&decoded);
    return overlap;
}

bool overlap_repeats(const Overlap *next, const Overlap *running)
{
    for (size_t i = 0; i < next->library_count; i++)
        if (next->libraries[i] == running->pipeline)
            return true;
    return next->shaders != 0 && next->shaders == running->shaders;
}
