/* trim-capabilities: removes the capabilities that nothing needs, and their extensions. Keeps the
 * CFG. */
#include "ir/requirements.h"
#include "passes/need_facts.h"
#include "passes/needs.h"
#include "passes/pass.h"

/* Those whose every use needs.c knows, and that change nothing merely by being declared. */
#define ONE(name)                                                                                  \
    {                                                                                              \
        SpvCapability##name, SpvCapability##name                                                   \
    }
#define RUN(first, last)                                                                           \
    {                                                                                              \
        SpvCapability##first, SpvCapability##last                                                  \
    }
// clang-format off
static const struct { uint32_t first, last; } trimmed[] = {
    ONE(Geometry), ONE(Tessellation), RUN(TessellationPointSize, ImageGatherExtended),
    ONE(Float16), ONE(Float64), ONE(Int8), ONE(Int16), ONE(Int64), ONE(Int64Atomics),
    RUN(StorageBuffer16BitAccess, StorageInputOutput16),
    RUN(StorageBuffer8BitAccess, StoragePushConstant8),
    RUN(ClipDistance, CullDistance), ONE(DrawParameters), ONE(StencilExportEXT),
    RUN(InputAttachment, InterpolationFunction),
    RUN(StorageImageReadWithoutFormat, StorageImageWriteWithoutFormat),
    RUN(GroupNonUniform, GroupNonUniformQuad), ONE(GroupNonUniformPartitionedNV),
    ONE(QuadControlKHR), ONE(ShaderClockKHR),
    ONE(ComputeDerivativeGroupQuadsNV), ONE(ComputeDerivativeGroupLinearNV),
    ONE(FragmentShaderSampleInterlockEXT), ONE(FragmentShaderPixelInterlockEXT),
    ONE(FragmentShaderShadingRateInterlockEXT),
    ONE(RayQueryKHR), ONE(RayTracingKHR), ONE(RayTraversalPrimitiveCullingKHR),
};
// clang-format on

static bool can_trim(uint32_t capability)
{
    for (size_t i = 0; i < sizeof trimmed / sizeof *trimmed; i++)
        if (capability >= trimmed[i].first && capability <= trimmed[i].last)
            return true;
    return false;
}

/* Others may allow things of which the grammar says nothing. */
static bool can_trim_extension(const Module *m, const char *name)
{
    module_spend(m, requirement_count, "capabilities");
    uint32_t extension = requirement_extension_index(name);
    for (const Requirement *row = requirements; row < requirements + requirement_count; row++)
        for (uint32_t i = 0; row->kind == REQUIREMENT_OF_CAPABILITY && i < row->extension_count;
             i++)
            if (required_extension(row, i) == extension && can_trim(row->value))
                return true;
    return false;
}

void trim_capabilities(Job *job)
{
    Module *m = job->m;
    Needs needs = needs_find(m);
    if (needs.facts & FACT_UNKNOWN)
        return;
    /* The capabilities come first, and an extension is needed for as long as one of them is. */
    FOR_RING (id, m, SECTION_PREAMBLE) {
        const Inst *inst = inst_at(m, id);
        bool goes = inst->op == SpvOpCapability
                        ? can_trim(inst->args[0]) && !needs_capability(&needs, inst->args[0])
                        : inst->op == SpvOpExtension &&
                              can_trim_extension(m, inst_string(inst, 0)) &&
                              !needs_extension(&needs, inst_string(inst, 0));
        if (goes)
            inst_remove(m, id);
    }
}
