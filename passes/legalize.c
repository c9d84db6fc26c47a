/*
 * A guard may keep a bad value from ever being used, as in `if (i >= 0) a[i]`. Once that value is a
 * constant, validation objects all the same; behind an OpCopyObject it does not.
 */
#include "passes/legalize.h"

#include "passes/control_flow.h"

/* The least of any entry point; UINT32_MAX without a mesh shader. */
typedef struct MeshLimits {
    uint32_t most[2]; /* vertices and primitives */
} MeshLimits;

static inline bool is_negative_integer(const Module *m, Id id)
{
    const Inst *inst = inst_at(m, id);
    if (inst->op != SpvOpConstant || op_of(m, inst->type) != SpvOpTypeInt)
        return false;
    uint32_t width = type_width(m, inst->type);
    uint32_t last = (width - 1) / 32;
    return width && last < inst->count && (inst->args[last] >> (width - 1) % 32 & 1);
}

static MeshLimits find_mesh_limits(const Module *m)
{
    MeshLimits limits = {{UINT32_MAX, UINT32_MAX}};
    FOR_RING (id, m, SECTION_ENTRIES) {
        const Inst *inst = inst_at(m, id);
        if (inst->op != SpvOpExecutionMode || inst->count < 3)
            continue;
        bool of_primitives = inst->args[1] == SpvExecutionModeOutputPrimitivesEXT;
        if ((of_primitives || inst->args[1] == SpvExecutionModeOutputVertices) &&
            inst->args[2] < limits.most[of_primitives])
            limits.most[of_primitives] = inst->args[2];
    }
    return limits;
}

/* The first operand whose constant value validation looks at, or UINT32_MAX. An element, which
 * may step back, comes before it. */
static uint32_t first_checked_operand(SpvOp op)
{
    switch (op) {
    case SpvOpSetMeshOutputsEXT:
        return 0;
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
        return 1;
    case SpvOpPtrAccessChain:
    case SpvOpRawAccessChainNV:
    case SpvOpUntypedAccessChainKHR:
    case SpvOpUntypedInBoundsAccessChainKHR:
    case SpvOpCopyMemorySized:
        return 2;
    case SpvOpUntypedPtrAccessChainKHR:
    case SpvOpUntypedInBoundsPtrAccessChainKHR:
        return 3;
    default:
        return UINT32_MAX;
    }
}

static bool is_bad_constant(const Module *m, Id user, uint32_t index, const MeshLimits *limits)
{
    Id value = operand(m, user, index);
    uint64_t bits = 0;
    if (!constant_bits(m, value, &bits))
        return false;
    if (op_of(m, user) == SpvOpSetMeshOutputsEXT)
        return bits > limits->most[index];
    if (op_of(m, user) == SpvOpCopyMemorySized && (bits == 0 || bits % 4))
        return true;
    return is_negative_integer(m, value);
}

static void hide_bad_constants(Module *m, Id id, const MeshLimits *limits)
{
    Inst *inst = inst_at(m, id);
    uint32_t end = inst->op == SpvOpCopyMemorySized ? 3 : inst->id_end; /* scopes may follow */
    for (uint32_t i = first_checked_operand(inst->op); i < end; i++) {
        Id value = operand(m, id, i);
        if (is_bad_constant(m, id, i, limits))
            inst->args[i] = inst_emit(m, id, SpvOpCopyObject, type_of(m, value), ARGS(value));
    }
}

void legalize(Module *m)
{
    MeshLimits limits = find_mesh_limits(m);
    bool may_be_bad = limits.most[1] != UINT32_MAX || (m->features & FEATURE_UNTYPED_POINTERS);
    FOR_RING (id, m, SECTION_GLOBALS)
        may_be_bad |= is_negative_integer(m, id);
    FOR_FUNCTIONS (function, m) {
        const Cfg *cfg = cfg_of(m, function);
        /* Stray blocks are written last, even if an unreachable merge block uses their values. */
        if (cfg->structured_count < cfg->count &&
            cfg->unreachable_count > cfg->count - cfg->structured_count)
            remove_unreachable_blocks(m, function);
        cfg = cfg_of(m, function);
        for (uint32_t b = 0; may_be_bad && b < cfg->count; b++)
            FOR_RING (id, m, cfg->blocks[b].label)
                hide_bad_constants(m, id, &limits);
    }
}
