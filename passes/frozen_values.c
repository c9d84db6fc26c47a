#include "passes/frozen_values.h"

#include <inttypes.h>
#include <stdio.h>

#include "passes/open_values.h"
#include "passes/pass.h"

typedef enum Use {
    ARRAY_LENGTH,
    WORKGROUP_SIZE,
    MATRIX_SIZE,
    MATRIX_USE,
    TENSOR_RANK,
    CLUSTER_SIZE,
    EXECUTION_SCOPE,
    MEMORY_SCOPE,
    QUAD_DIRECTION,
    GATHER_COMPONENT,
} Use;

typedef struct Range {
    int64_t least, most;
    char rule[64];
} Range;

static const Range ranges[] = {
    [ARRAY_LENGTH] = {1, INT64_MAX, "an array length must be at least 1"},
    [WORKGROUP_SIZE] = {1, INT64_MAX, "a workgroup size must be at least 1"},
    [MATRIX_SIZE] = {1, INT64_MAX, "a matrix or vector size must be at least 1"},
    [MATRIX_USE] = {0, 2, "a cooperative matrix's use must be 0 to 2"},
    [TENSOR_RANK] = {1, 5, "a tensor must have 1 to 5 dimensions"},
    [CLUSTER_SIZE] = {1, INT64_MAX, "a cluster size must be a power of two"},
    [EXECUTION_SCOPE] = {SpvScopeWorkgroup, SpvScopeSubgroup, "an execution scope must be 2 or 3"},
    [MEMORY_SCOPE] = {SpvScopeDevice, SpvScopeShaderCallKHR, "a memory scope must be 1 to 6"},
    [QUAD_DIRECTION] = {0, 2, "a quad swap's direction must be 0 to 2"},
    [GATHER_COMPONENT] = {0, 3, "a gathered component must be 0 to 3"},
};

/* What arg `index` is for, in the opcodes from `first` to `last`. */
typedef struct Operand {
    uint16_t first, last;
    uint8_t index;
    uint8_t use;
} Operand;

#define ONLY(op) op, op

static const Operand type_operands[] = {
    {ONLY(SpvOpTypeArray), 1, ARRAY_LENGTH},
    {ONLY(SpvOpTypeCooperativeMatrixKHR), 1, EXECUTION_SCOPE},
    {ONLY(SpvOpTypeCooperativeMatrixKHR), 2, MATRIX_SIZE},
    {ONLY(SpvOpTypeCooperativeMatrixKHR), 3, MATRIX_SIZE},
    {ONLY(SpvOpTypeCooperativeMatrixKHR), 4, MATRIX_USE},
    {ONLY(SpvOpTypeCooperativeMatrixNV), 1, EXECUTION_SCOPE},
    {ONLY(SpvOpTypeCooperativeMatrixNV), 2, MATRIX_SIZE},
    {ONLY(SpvOpTypeCooperativeMatrixNV), 3, MATRIX_SIZE},
    {ONLY(SpvOpTypeVectorIdEXT), 1, MATRIX_SIZE},
    {SpvOpTypeTensorLayoutNV, SpvOpTypeTensorViewNV, 0, TENSOR_RANK},
    {0},
};

static const Operand code_operands[] = {
    {ONLY(SpvOpImageGather), 2, GATHER_COMPONENT},
    {ONLY(SpvOpImageSparseGather), 2, GATHER_COMPONENT},
    {ONLY(SpvOpControlBarrier), 0, EXECUTION_SCOPE},
    {ONLY(SpvOpControlBarrier), 1, MEMORY_SCOPE},
    {ONLY(SpvOpMemoryBarrier), 0, MEMORY_SCOPE},
    {SpvOpAtomicLoad, SpvOpAtomicXor, 1, MEMORY_SCOPE},
    {SpvOpAtomicFMinEXT, SpvOpAtomicFMaxEXT, 1, MEMORY_SCOPE},
    {ONLY(SpvOpAtomicFAddEXT), 1, MEMORY_SCOPE},
    {SpvOpGroupNonUniformElect, SpvOpGroupNonUniformQuadSwap, 0, EXECUTION_SCOPE},
    {SpvOpGroupNonUniformIAdd, SpvOpGroupNonUniformLogicalXor, 3, CLUSTER_SIZE},
    {ONLY(SpvOpGroupNonUniformQuadSwap), 2, QUAD_DIRECTION},
    {ONLY(SpvOpGroupNonUniformRotateKHR), 0, EXECUTION_SCOPE},
    {ONLY(SpvOpGroupNonUniformRotateKHR), 3, CLUSTER_SIZE},
    {0},
};

static bool has_operand(const Inst *inst, const Operand *row)
{
    return inst->op >= row->first && inst->op <= row->last && row->index < inst->id_end;
}

/* What the source's `id` has become. */
static Id in_variant(const Copy *copy, Id id)
{
    return resolve(copy->m, copy_of(copy, id));
}

static bool survives(const Copy *copy, Id id)
{
    return is_present(copy->m, in_variant(copy, id));
}

static bool integer_value(const Module *m, Id id, int64_t *value)
{
    const Inst *type = inst_at(m, type_of(m, id));
    uint64_t bits = 0;
    if (type->op != SpvOpTypeInt || !constant_bits(m, id, &bits))
        return false;
    if (type->args[1])
        *value = sign_extend(bits, type->args[0]);
    else
        *value = bits > INT64_MAX ? INT64_MAX : (int64_t)bits;
    return true;
}

/* Why an OpSpecConstantOp has no value. The scratch table holds this for each. */
typedef enum Undefined { DEFINED, DIVIDES_BY_ZERO, DIVISION_OVERFLOWS, SHIFTS_TOO_FAR } Undefined;

static const char undefined_texts[][32] = {
    [DIVIDES_BY_ZERO] = "comes from a division by zero",
    [DIVISION_OVERFLOWS] = "comes from an overflow",
    [SHIFTS_TOO_FAR] = "comes from too long a shift",
};

static Undefined why_undefined(const Module *m, Id id)
{
    return op_of(m, id) == SpvOpSpecConstantOp ? m->scratch[id] : DEFINED;
}

static Undefined undefined_by_operation(const Module *m, Id id)
{
    const Inst *inst = inst_at(m, id);
    uint32_t width = type_width(m, inst->type);
    uint64_t left = 0;
    uint64_t right = 0;
    if (!width || inst->id_end != 3 || !constant_bits(m, operand(m, id, 2), &right))
        return DEFINED;
    SpvOp op = inst->args[0];
    if (op >= SpvOpShiftRightLogical && op <= SpvOpShiftLeftLogical)
        return right >= width ? SHIFTS_TOO_FAR : DEFINED;
    bool is_signed = op == SpvOpSDiv || op == SpvOpSRem || op == SpvOpSMod;
    if (right == 0 && (is_signed || op == SpvOpUDiv || op == SpvOpUMod))
        return DIVIDES_BY_ZERO;
    bool overflows = is_signed && right == width_mask(width) &&
                     constant_bits(m, operand(m, id, 1), &left) &&
                     left == (uint64_t)1 << (width - 1);
    return overflows ? DIVISION_OVERFLOWS : DEFINED;
}

/* A constant that is still open may yet choose another operand than the undefined one. */
static Undefined undefined_by_operand(const Module *m, Id id)
{
    const Inst *inst = inst_at(m, id);
    if (inst->args[0] == SpvOpLogicalAnd || inst->args[0] == SpvOpLogicalOr)
        return DEFINED;
    if (inst->args[0] == SpvOpSelect)
        return why_undefined(m, operand(m, id, 1));
    FOR_ID_ARGS (arg, inst)
        if (why_undefined(m, resolve(m, *arg)))
            return why_undefined(m, resolve(m, *arg));
    return DEFINED;
}

static void find_undefined_values(Module *m)
{
    FOR_RING (id, m, SECTION_GLOBALS) {
        if (op_of(m, id) != SpvOpSpecConstantOp)
            continue;
        Undefined inherited = undefined_by_operand(m, id);
        m->scratch[id] = inherited ? inherited : undefined_by_operation(m, id);
    }
}

static bool is_forbidden(const Module *m, Id id, Use use)
{
    int64_t value = 0;
    if (why_undefined(m, id))
        return true;
    return integer_value(m, id, &value) && (value < ranges[use].least || value > ranges[use].most ||
                                            (use == CLUSTER_SIZE && (value & (value - 1))));
}

/* Marks `id` and the specialization constants that it is computed from. */
static const bool *find_inputs(const Copy *copy, Id id)
{
    const Module *source = copy->source;
    bool *is_input = ARENA_ZEROED(copy->m->arena, bool, source->count);
    is_input[id] = true;
    for (; id != SECTION_GLOBALS; id = source->insts[id].prev)
        if (is_input[id] && is_specializable(source, id))
            FOR_ID_ARGS (arg, inst_at(source, id))
                is_input[*arg] = true;
    return is_input;
}

static const char *name_of(const Module *m, Id id)
{
    FOR_RING (note, m, SECTION_DEBUG)
        if (op_of(m, note) == SpvOpName && m->insts[note].args[0] == id)
            return inst_string(inst_at(m, note), 1);
    return "";
}

_Noreturn static void fail_for_value(const Module *m, Id id, const char *rule, uint32_t count,
                                     const char *names)
{
    char outcome[32];
    int64_t value = 0;
    if (integer_value(m, id, &value))
        snprintf(outcome, sizeof outcome, "is %" PRId64, value);
    else
        snprintf(outcome, sizeof outcome, "%s", undefined_texts[why_undefined(m, id)]);
    failure_raise(m->arena->failure, REASON_INVALID, "%s, but %s with specialization constant%s %s",
                  rule, outcome, count > 1 ? "s" : "", names);
}

/* Fails the job for the value of the source's `id`, unless no SpecId has a part in it. */
static void refuse_value(const Copy *copy, Id id, const char *rule)
{
    const Module *source = copy->source;
    module_spend(copy->m, source->count, "specialization values");
    const bool *is_input = find_inputs(copy, id);
    char names[100];
    size_t length = 0;
    uint32_t count = 0;
    FOR_RING (input, source, SECTION_GLOBALS) {
        Id note = is_input[input] ? decoration_find(source, input, SpvDecorationSpecId) : 0;
        if (!note || source->insts[note].count < 3 || length >= sizeof names)
            continue;
        const char *name = name_of(source, input);
        length +=
            snprintf(names + length, sizeof names - length, "%s%u%s%.40s%s", count++ ? ", " : "",
                     source->insts[note].args[2], *name ? " (" : "", name, *name ? ")" : "");
    }
    if (count)
        fail_for_value(copy->m, in_variant(copy, id), rule, count, names);
}

static void check_value(const Copy *copy, Id id, Use use)
{
    if (is_specializable(copy->source, id) && is_forbidden(copy->m, in_variant(copy, id), use))
        refuse_value(copy, id, ranges[use].rule);
}

static void check_workgroup_size(const Copy *copy, const Inst *inst, uint32_t first)
{
    for (uint32_t i = first; i < inst->id_end; i++)
        check_value(copy, inst->args[i], WORKGROUP_SIZE);
}

static bool is_workgroup_size(const Module *m, Id id)
{
    Id note = op_of(m, id) == SpvOpSpecConstantComposite
                  ? decoration_find(m, id, SpvDecorationBuiltIn)
                  : 0;
    return note && m->insts[note].count > 2 && m->insts[note].args[2] == SpvBuiltInWorkgroupSize;
}

static bool is_member_offset(const Inst *note)
{
    return note->op == SpvOpMemberDecorate && note->count > 3 &&
           note->args[2] == SpvDecorationOffset;
}

/* Offsets stay as they were declared, so an array that has grown may run into the next member. */
static void check_room(const Copy *copy, Id block, Id array, uint32_t offset)
{
    const Module *source = copy->source;
    Id length_id = source->insts[array].args[1];
    Id stride = decoration_find(source, array, SpvDecorationArrayStride);
    uint32_t length = 0;
    if (!is_specializable(source, length_id) || !stride || source->insts[stride].count < 3 ||
        !constant_index(copy->m, in_variant(copy, length_id), &length) || !length)
        return;
    uint64_t last_element = offset + (uint64_t)(length - 1) * source->insts[stride].args[2];
    FOR_DECORATIONS (id, source, block) {
        const Inst *note = inst_at(source, id);
        module_spend(copy->m, 1, "specialization values");
        if (is_member_offset(note) && note->args[3] > offset && note->args[3] <= last_element)
            refuse_value(copy, length_id, "an array length must leave room for the next member");
    }
}

static void check_layout(const Copy *copy, Id block)
{
    const Module *source = copy->source;
    FOR_DECORATIONS (id, source, block) {
        const Inst *note = inst_at(source, id);
        Id member = is_member_offset(note) ? type_member(source, block, note->args[1]) : 0;
        if (op_of(source, member) == SpvOpTypeArray)
            check_room(copy, block, member, note->args[3]);
    }
}

static void check_declaration(const Copy *copy, Id id)
{
    const Inst *inst = inst_at(copy->source, id);
    if (inst->op == SpvOpSpecConstantComposite)
        check_workgroup_size(copy, inst, 0);
    else if (!survives(copy, id))
        return;
    if (inst->op == SpvOpExecutionModeId)
        check_workgroup_size(copy, inst, 2);
    if (inst->op == SpvOpTypeStruct)
        check_layout(copy, id);
    for (const Operand *row = type_operands; row->first; row++)
        if (has_operand(inst, row))
            check_value(copy, inst->args[row->index], row->use);
}

static bool is_open_type(const Module *m, Id id)
{
    const Inst *inst = inst_at(m, id);
    if (info_of(m, id)->kind != KIND_TYPE || inst->op == SpvOpTypePointer)
        return false;
    FOR_ID_ARGS (arg, inst)
        if (is_specializable(m, *arg))
            return true;
    return false;
}

static List find_declarations(const Module *m)
{
    List found = {0};
    FOR_RING (id, m, SECTION_ENTRIES)
        if (op_of(m, id) == SpvOpExecutionModeId &&
            m->insts[id].args[1] == SpvExecutionModeLocalSizeId)
            list_push(m->arena, &found, id);
    bool has_open_type = false;
    FOR_RING (id, m, SECTION_GLOBALS) {
        bool is_open = is_open_type(m, id);
        has_open_type |= is_open;
        if (is_open || is_workgroup_size(m, id) ||
            (has_open_type && op_of(m, id) == SpvOpTypeStruct))
            list_push(m->arena, &found, id);
    }
    return found;
}

/* Passes copy instructions and merge constants, so the source is searched for one like `user`. */
static void blame_source(const Copy *copy, Id user, const Operand *row)
{
    const Module *source = copy->source;
    Id value = operand(copy->m, user, row->index);
    module_spend(copy->m, source->count, "specialization values");
    for (Id id = FIRST_INSTRUCTION; id < source->count; id++) {
        const Inst *inst = inst_at(source, id);
        if (inst->op == op_of(copy->m, user) && has_operand(inst, row) &&
            in_variant(copy, inst->args[row->index]) == value)
            check_value(copy, inst->args[row->index], row->use);
    }
}

static void check_instruction(const Copy *copy, Id id)
{
    const Inst *inst = inst_at(copy->m, id);
    /* Loads, stores and arithmetic, which are most of a shader, come before the barriers. */
    if (inst->op < SpvOpControlBarrier && inst->op != SpvOpImageGather)
        return;
    for (const Operand *row = code_operands; row->first; row++)
        if (has_operand(inst, row) &&
            is_forbidden(copy->m, operand(copy->m, id, row->index), row->use))
            blame_source(copy, id, row);
}

static bool may_have_checked_code(const Module *m)
{
    bool found = false;
    for (const Operand *row = code_operands; row->first; row++)
        for (uint32_t op = row->first; op <= row->last; op++)
            found |= module_may_have(m, op);
    return found;
}

RestrictedUses frozen_values_find_uses(const Module *source)
{
    return (RestrictedUses){find_declarations(source), may_have_checked_code(source)};
}

void frozen_values_check(const Copy *copy, const RestrictedUses *uses)
{
    find_undefined_values(copy->m);
    for (uint32_t i = 0; i < uses->declarations.count; i++)
        check_declaration(copy, uses->declarations.items[i]);
    if (!uses->may_be_in_code)
        return;
    FOR_FUNCTIONS (function, copy->m) {
        const Cfg *cfg = cfg_of(copy->m, function);
        for (uint32_t b = 0; b < cfg->count; b++)
            FOR_RING (id, copy->m, cfg->blocks[b].label)
                check_instruction(copy, id);
    }
}
