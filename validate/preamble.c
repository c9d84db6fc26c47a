/* The version, the order of the sections, and what the first of them declare. */
#include <stdlib.h>

#include "ir/requirements.h"
#include "validate/rules.h"

enum { LAST_RANK = 10 };

static uint32_t rank_of(const Module *m, Id id)
{
    static const uint16_t order[] = {SpvOpCapability,  SpvOpExtension,  SpvOpExtInstImport,
                                     SpvOpMemoryModel, SpvOpEntryPoint, SpvOpExecutionMode,
                                     SpvOpSource,      SpvOpName,       SpvOpModuleProcessed};
    SpvOp op = op_of(m, id);
    if (info_of(m, id)->kind == KIND_ANNOTATION)
        return LAST_RANK - 1;
    if (op == SpvOpExecutionModeId)
        op = SpvOpExecutionMode;
    else if (op == SpvOpString || op == SpvOpSourceContinued || op == SpvOpSourceExtension)
        op = SpvOpSource;
    else if (op == SpvOpMemberName)
        op = SpvOpName;
    for (uint32_t rank = 0; info_of(m, id)->kind < KIND_TYPE && rank < LAST_RANK - 1; rank++)
        if (order[rank] == op)
            return rank;
    return LAST_RANK;
}

/* The reader has looked only at the order of its own, wider sections. */
static void check_order(const Validator *v)
{
    const Module *m = v->m;
    uint32_t reached = 0;
    for (Id id = FIRST_INSTRUCTION; id < v->first_function; id++) {
        if (m->insts[id].owner == SECTION_GLOBALS)
            return;
        if (!(info_of(m, id)->flags & OP_REVIEWED))
            continue;
        uint32_t rank = rank_of(m, id);
        REQUIRE(v, id, rank >= reached, "it belongs to an earlier section of the module");
        reached = rank;
    }
}

static void enable(Validator *v, uint32_t capability)
{
    const Requirement *row = requirement_of(REQUIREMENT_OF_CAPABILITY, capability);
    if (!row || capability >= CAPABILITY_LIMIT)
        failure_raise(v->m->arena->failure, REASON_CAPABILITY, "capability %u is unknown",
                      capability);
    v->capabilities[capability / 64] |= (uint64_t)1 << capability % 64;
    for (uint32_t i = 0; i < row->capability_count; i++)
        if (!has_capability(v, required_capability(row, i)))
            enable(v, required_capability(row, i));
}

static void check_vulkan_capabilities(const Validator *v, Id id)
{
    static const uint16_t foreign[] = {SpvCapabilityKernel,    SpvCapabilityAddresses,
                                       SpvCapabilityLinkage,   SpvCapabilityAtomicStorage,
                                       SpvCapabilityImageRect, SpvCapabilitySampledRect};
    uint32_t capability = v->m->insts[id].args[0];
    /* spirv-val has no list of capabilities for Vulkan 1.1 with SPIR-V 1.4. */
    if (v->options.vulkan_minor == 1 &&
        (version_at_least(v->m, 4) || v->options.newest_spirv == 0x10400))
        return;
    for (size_t i = 0; i < sizeof foreign / sizeof *foreign; i++)
        REQUIRE(v, id, capability != foreign[i], "Vulkan does not have the capability %s",
                grammar_find(GRAMMAR_CAPABILITY, capability)->name);
}

static void declare_extension(Validator *v, Id id)
{
    static const struct {
        char name[44];
        uint32_t minor;
    } newer[] = {{"SPV_KHR_vulkan_memory_model", 3},
                 {"SPV_QCOM_cooperative_matrix_conversion", 3},
                 {"SPV_KHR_opacity_micromap", 4},
                 {"SPV_NV_cluster_acceleration_structure", 4},
                 {"SPV_NV_linear_swept_spheres", 4},
                 {"SPV_QCOM_image_processing", 4},
                 {"SPV_QCOM_image_processing2", 4},
                 {"SPV_KHR_workgroup_memory_explicit_layout", 4},
                 {"SPV_EXT_mesh_shader", 4},
                 {"SPV_NV_shader_invocation_reorder", 4},
                 {"SPV_EXT_shader_invocation_reorder", 4}};
    const char *name = inst_string(inst_at(v->m, id), 0);
    uint32_t index = requirement_extension_index(name);
    v->extensions[index] = true;
    v->is_newer |= index == requirement_extension_count && !grammar_extension_reviewed(name);
    for (size_t i = 0; i < sizeof newer / sizeof *newer; i++)
        REQUIRE(v, id, version_at_least(v->m, newer[i].minor) || strcmp(name, newer[i].name) != 0,
                "%s needs SPIR-V 1.%u", newer[i].name, newer[i].minor);
}

static void check_import(const Validator *v, Id id)
{
    static const struct {
        char prefix[32];
        uint32_t oldest;
    } versioned[] = {{"NonSemantic.Shader.DebugInfo.", 100}, {"Arm.ExperimentalMLOperations.", 1}};
    const char *name = inst_string(inst_at(v->m, id), 0);
    for (size_t i = 0; i < sizeof versioned / sizeof *versioned; i++) {
        size_t length = strlen(versioned[i].prefix);
        char *end = NULL;
        if (strncmp(name, versioned[i].prefix, length) == 0)
            REQUIRE(v, id, strtoul(name + length, &end, 10) >= versioned[i].oldest && !*end,
                    "its name must end in a version of %u or more", versioned[i].oldest);
    }
    if (set_is_non_semantic(name))
        REQUIRE(v, id, version_at_least(v->m, 6) || has_extension(v, "SPV_KHR_non_semantic_info"),
                "a NonSemantic set needs SPV_KHR_non_semantic_info or SPIR-V 1.6");
}

static void declare_memory_model(Validator *v, Id id)
{
    REQUIRE(v, id, v->memory_model == SpvMemoryModelMax, "a module has only one memory model");
    v->addressing_model = v->m->insts[id].args[0];
    v->memory_model = v->m->insts[id].args[1];
    REQUIRE(v, id,
            !has_capability(v, SpvCapabilityVulkanMemoryModel) ||
                v->memory_model == SpvMemoryModelVulkan,
            "the capability VulkanMemoryModel needs the memory model Vulkan");
    const Inst *next = inst_at(v->m, v->m->insts[id].next);
    if (has_capability(v, SpvCapabilityBindlessTextureNV))
        REQUIRE(
            v, id,
            next->op == SpvOpSamplerImageAddressingModeNV &&
                (next->args[0] == 32 || next->args[0] == 64),
            "with BindlessTextureNV, an OpSamplerImageAddressingModeNV of 32 or 64 must follow");
}

static void declare(Validator *v, Id id)
{
    const Inst *inst = inst_at(v->m, id);
    if (inst->op == SpvOpCapability) {
        enable(v, inst->args[0]);
        if (v->is_vulkan)
            check_vulkan_capabilities(v, id);
    } else if (inst->op == SpvOpExtension) {
        declare_extension(v, id);
    } else if (inst->op == SpvOpExtInstImport) {
        check_import(v, id);
    } else if (inst->op == SpvOpMemoryModel) {
        declare_memory_model(v, id);
    }
}

void validate_preamble(Validator *v)
{
    const Module *m = v->m;
    uint32_t newest = v->options.newest_spirv;
    if (newest && m->header[1] > newest)
        failure_raise(m->arena->failure, REASON_INVALID,
                      "SPIR-V 1.%u is too new for the target environment, which takes up to 1.%u",
                      m->header[1] >> 8 & 0xff, newest >> 8 & 0xff);
    v->first_function = m->function_count ? m->functions[0].id : m->read_count;
    v->extensions = ARENA_ZEROED(m->arena, bool, requirement_extension_count + 1);
    v->memory_model = SpvMemoryModelMax;
    check_order(v);
    FOR_RING (id, m, SECTION_PREAMBLE)
        declare(v, id);
    REQUIRE(v, m->read_count, v->memory_model != SpvMemoryModelMax,
            "the module has no OpMemoryModel");
}
