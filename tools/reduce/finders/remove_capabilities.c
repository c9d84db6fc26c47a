/* Removes the capabilities, extensions and imports that nothing needs, and picks plainer models. */
#include "passes/needs.h"
#include "tools/reduce/common/finder.h"
#include "tools/reduce/common/uses.h"

/* For OpMemoryModel, `detail` is the arg that changes. */
enum { ADDRESSING_MODEL, MEMORY_MODEL };

static void remove_capability(Module *m, uint32_t capability)
{
    FOR_RING (id, m, SECTION_PREAMBLE)
        if (op_of(m, id) == SpvOpCapability && m->insts[id].args[0] == capability)
            inst_remove(m, id);
}

static void simplify_models(Module *m, const Needs *needs, Id id)
{
    uint32_t *models = m->insts[id].args;
    if ((m->scratch[id] >> ADDRESSING_MODEL & 1) &&
        !needs_capability(needs, SpvCapabilityPhysicalStorageBufferAddresses)) {
        models[ADDRESSING_MODEL] = SpvAddressingModelLogical;
        remove_capability(m, SpvCapabilityPhysicalStorageBufferAddresses);
    }
    if ((m->scratch[id] >> MEMORY_MODEL & 1) && !needs_vulkan_memory_model(needs)) {
        models[MEMORY_MODEL] = SpvMemoryModelGLSL450;
        remove_capability(m, SpvCapabilityVulkanMemoryModel);
        remove_capability(m, SpvCapabilityVulkanMemoryModelDeviceScope);
    }
}

/* These go with their model or not at all. */
static bool belongs_to_model(const Module *m, uint32_t capability)
{
    FOR_RING (id, m, SECTION_PREAMBLE) {
        const uint32_t *models = m->insts[id].args;
        if (op_of(m, id) != SpvOpMemoryModel)
            continue;
        if (capability == SpvCapabilityPhysicalStorageBufferAddresses)
            return models[ADDRESSING_MODEL] != SpvAddressingModelLogical;
        return models[MEMORY_MODEL] == SpvMemoryModelVulkan &&
               (capability == SpvCapabilityVulkanMemoryModel ||
                capability == SpvCapabilityVulkanMemoryModelDeviceScope);
    }
    return false;
}

static bool is_needed(const Needs *needs, const uint32_t *uses, Id id)
{
    const Inst *inst = inst_at(needs->m, id);
    switch (inst->op) {
    case SpvOpCapability:
        return belongs_to_model(needs->m, inst->args[0]) || needs_capability(needs, inst->args[0]);
    case SpvOpExtension:
        return needs_extension(needs, inst_string(inst, 0));
    default:
        return uses[id] > 0;
    }
}

/* Each kind may free those after it. */
static const SpvOp kinds[] = {SpvOpExtInstImport, SpvOpCapability, SpvOpMemoryModel,
                              SpvOpExtension};

static void find_models(Search *search, const Needs *needs, Id id)
{
    const uint32_t *models = search->m->insts[id].args;
    if (models[ADDRESSING_MODEL] == SpvAddressingModelPhysicalStorageBuffer64 &&
        !needs_capability(needs, SpvCapabilityPhysicalStorageBufferAddresses))
        search_add(search, id, ADDRESSING_MODEL);
    if (models[MEMORY_MODEL] == SpvMemoryModelVulkan)
        search_add(search, id, MEMORY_MODEL);
}

/* An extension is listed even if it is needed, since what needs it may go in the same chunk. */
static void find(Search *search)
{
    Module *m = search->m;
    Needs needs = needs_find(m);
    const uint32_t *uses = uses_count(m);
    for (size_t k = 0; k < sizeof kinds / sizeof *kinds; k++) {
        FOR_RING (id, m, SECTION_PREAMBLE) {
            if (op_of(m, id) != kinds[k])
                continue;
            if (kinds[k] == SpvOpMemoryModel)
                find_models(search, &needs, id);
            else if (kinds[k] == SpvOpExtension || !is_needed(&needs, uses, id))
                search_add(search, id, 0);
        }
    }
}

/* One search for needs serves the whole chunk, so the checks wait for its end. */
static bool apply(Module *m, Opportunity opportunity)
{
    m->scratch[opportunity.subject] |= 1U << opportunity.detail;
    return true;
}

static void finish(const Search *search)
{
    Module *m = search->m;
    Needs needs = needs_find(m);
    const uint32_t *uses = uses_count(m);
    for (size_t k = 0; k < sizeof kinds / sizeof *kinds; k++) {
        FOR_RING (id, m, SECTION_PREAMBLE) {
            if (op_of(m, id) != kinds[k] || !m->scratch[id])
                continue;
            if (kinds[k] == SpvOpMemoryModel) {
                simplify_models(m, &needs, id);
                break;
            }
            if (!is_needed(&needs, uses, id))
                inst_remove(m, id);
        }
    }
}

const Finder finder_remove_capabilities = {
    .name = "remove-capabilities",
    .summary = "remove a capability, extension or instruction set that nothing needs",
    .flags = FINDER_GLOBAL,
    .find = find,
    .apply = apply,
    .finish = finish,
};
