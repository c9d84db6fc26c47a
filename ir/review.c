#include "ir/review.h"

void review_value(Module *m, GrammarSet set, uint32_t value)
{
    static const char nouns[][16] = {"opcode", "capability", "decoration", "execution mode"};
    const GrammarName *entry = grammar_find(set, value);
    Reason reason = set == GRAMMAR_CAPABILITY ? REASON_CAPABILITY : REASON_INSTRUCTION;
    if (!entry && set == GRAMMAR_OPCODE)
        failure_raise(m->arena->failure, REASON_INSTRUCTION, "opcode %u is unknown", value);
    if (!entry)
        REVIEW_REFUSE(m, reason, "%s %u is unknown", nouns[set], value);
    else if (!entry->reviewed)
        REVIEW_REFUSE(m, reason, "%s %s is not supported", nouns[set], entry->name);
}

static uint32_t capability_features(uint32_t capability)
{
    switch (capability) {
    case SpvCapabilityInt8:
        return FEATURE_INT8;
    case SpvCapabilityInt16:
        return FEATURE_INT16;
    case SpvCapabilityFloat16:
        return FEATURE_FLOAT16;
    case SpvCapabilityDenormPreserve:
    case SpvCapabilityDenormFlushToZero:
    case SpvCapabilityRoundingModeRTZ:
    case SpvCapabilityFloatControls2:
        return FEATURE_FLOAT_CONTROLS;
    case SpvCapabilityUntypedPointersKHR:
    case SpvCapabilityDescriptorHeapEXT: /* implies it */
        return FEATURE_UNTYPED_POINTERS;
    case SpvCapabilityWorkgroupMemoryExplicitLayoutKHR:
    case SpvCapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR: /* these two imply it */
    case SpvCapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR:
        return FEATURE_SHARED_BLOCKS;
    case SpvCapabilityVulkanMemoryModel:
        return FEATURE_VOLATILE; /* there it is an operand of the access */
    default:
        return 0;
    }
}

/* Kernel modules declare several unsupported capabilities; this is the one that explains it. */
static void refuse_kernels(Module *m)
{
    const uint32_t capability = 2U << 16 | SpvOpCapability;
    for (uint32_t at = HEADER_WORDS; at + 1 < m->word_count && m->words[at] == capability; at += 2)
        if (m->words[at + 1] == SpvCapabilityKernel)
            review_value(m, GRAMMAR_CAPABILITY, SpvCapabilityKernel);
}

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool is_metadata_import(const Module *m, Id import)
{
    if (op_of(m, import) != SpvOpExtInstImport)
        return false;
    const char *name = inst_string(inst_at(m, import), 0);
    if (!set_is_non_semantic(name))
        return m->takes_unreviewed && set_is_debug_info(name);
    return !set_is_debug_action(name);
}

/* The import that `id` is an instruction of, or 0. */
static Id import_of(const Module *m, Id id)
{
    const Inst *inst = inst_at(m, id);
    return op_is_extended(inst->op) && op_of(m, inst->args[0]) == SpvOpExtInstImport ? inst->args[0]
                                                                                     : 0;
}

bool is_metadata(const Module *m, Id id)
{
    return is_metadata_import(m, import_of(m, id));
}

bool is_debug_action(const Module *m, Id id)
{
    Id import = import_of(m, id);
    return import && set_is_debug_action(inst_string(inst_at(m, import), 0));
}

static void note_non_semantic_set(Module *m, const char *name)
{
    if (set_is_debug_action(name))
        return;
    m->features |= FEATURE_NON_SEMANTIC;
    if (!set_is_debug_info(name))
        m->other_set = name;
}

static void review_import(Module *m, Id id)
{
    const char *name = inst_string(inst_at(m, id), 0);
    if (strcmp(name, "GLSL.std.450") == 0)
        m->glsl_import = id;
    else if (set_is_non_semantic(name))
        note_non_semantic_set(m, name);
    else if (starts_with(name, "SPV_AMD_") && grammar_extension_reviewed(name))
        m->features |= FEATURE_SUBGROUPS;
    else
        REVIEW_REFUSE(m, REASON_EXTENSION, "instruction set %.80s is not supported", name);
}

static uint32_t stage_features(uint32_t model)
{
    switch (model) {
    case SpvExecutionModelTessellationControl:
    case SpvExecutionModelMeshEXT:
    case SpvExecutionModelMeshNV:
    case SpvExecutionModelTaskNV:
        return FEATURE_SHARED_OUTPUTS;
    case SpvExecutionModelIntersectionKHR:
        return FEATURE_RAY_STAGES | FEATURE_INTERSECTION_STAGE;
    case SpvExecutionModelRayGenerationKHR:
    case SpvExecutionModelAnyHitKHR:
    case SpvExecutionModelClosestHitKHR:
    case SpvExecutionModelMissKHR:
    case SpvExecutionModelCallableKHR:
        return FEATURE_RAY_STAGES;
    default:
        return 0;
    }
}

void review_declaration(Module *m, Id id)
{
    const Inst *inst = inst_at(m, id);
    switch (inst->op) {
    case SpvOpCapability:
        if (id == FIRST_INSTRUCTION)
            refuse_kernels(m);
        review_value(m, GRAMMAR_CAPABILITY, inst->args[0]);
        m->features |= capability_features(inst->args[0]);
        break;
    case SpvOpExtension:
        if (!grammar_extension_reviewed(inst_string(inst, 0)))
            REVIEW_REFUSE(m, REASON_EXTENSION, "extension %.80s is not supported",
                          inst_string(inst, 0));
        break;
    case SpvOpExtInstImport:
        review_import(m, id);
        break;
    case SpvOpTypeUntypedPointerKHR:
        /* Vulkan forbids these, and the passes take an invocation's own variables to be typed. */
        if (inst->args[0] == SpvStorageClassFunction || inst->args[0] == SpvStorageClassPrivate)
            REVIEW_REFUSE(m, REASON_INSTRUCTION,
                          "an untyped pointer to Function or Private memory is not supported");
        break;
    case SpvOpEntryPoint:
        m->features |= stage_features(inst->args[0]);
        break;
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
        review_value(m, GRAMMAR_EXECUTION_MODE, inst->args[1]);
        if (inst->args[1] == SpvExecutionModeMaximallyReconvergesKHR)
            m->features |= FEATURE_RECONVERGES | FEATURE_SUBGROUPS;
        break;
    default:
        break;
    }
}
