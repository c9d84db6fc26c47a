/* interpolate-fixup, and the other operands that HLSL lets pass through locals although SPIR-V
 * wants the original. Keeps the CFG. */
#include "passes/hlsl/hlsl.h"
#include "passes/origin.h"

enum { DEEPEST_SWIZZLE = 8, MOST_STEPS = 256 };

static void load_operand(Module *m, Id id, uint32_t index)
{
    Id pointer = operand(m, id, index);
    if (is_local_pointer(m, pointer) && pointee_of(m, pointer))
        m->insts[id].args[index] =
            inst_emit(m, id, SpvOpLoad, pointee_of(m, pointer), ARGS(pointer));
}

void load_local_operands(Job *job, Function *function)
{
    Module *m = job->m;
    FOR_CODE (id, m, function) {
        if (is_interpolation(m, id))
            load_operand(m, id, INTERPOLANT);
        else if (op_of(m, id) == SpvOpImageTexelPointer)
            load_operand(m, id, 0);
    }
}

static bool find_input(const Module *m, Id value, Path *path)
{
    Origin origin;
    uint32_t steps = MOST_STEPS;
    if (!find_origin(m, &(Timeline){0}, value, &steps, &origin))
        return false;
    *path = origin.path;
    return variable_storage(m, path->variable) == SpvStorageClassInput &&
           path_type(m, path) == type_of(m, value);
}

/* What `interpolation` gives for `value`, which is an input or made of the lanes of some; or 0. */
static Id interpolated(Module *m, Id interpolation, Id value, int depth)
{
    Path path;
    SpvOp op = op_of(m, value);
    if (op == SpvOpUndef || is_constant(m, value))
        return depth ? value : 0;
    module_spend(m, MOST_STEPS, "interpolated values");
    Id result = 0;
    if (op_of(m, type_scalar(m, type_of(m, value))) != SpvOpTypeFloat)
        return 0;
    if (find_input(m, value, &path)) {
        result = inst_clone(m, interpolation);
        m->insts[result].type = type_of(m, value);
        m->insts[result].args[INTERPOLANT] = path_emit(m, interpolation, &path);
    } else if (depth < DEEPEST_SWIZZLE &&
               (op == SpvOpVectorShuffle || op == SpvOpCompositeConstruct ||
                op == SpvOpCompositeExtract || op == SpvOpCompositeInsert)) {
        result = inst_clone(m, value);
        FOR_ID_ARGS (arg, inst_at(m, result))
            if (!(*arg = interpolated(m, interpolation, resolve(m, *arg), depth + 1)))
                return 0;
    }
    if (result)
        ring_insert_before(m, interpolation, result);
    return result;
}

void interpolate_fixup(Job *job, Function *function)
{
    Module *m = job->m;
    FOR_CODE (id, m, function) {
        if (!is_interpolation(m, id) || type_of(m, operand(m, id, INTERPOLANT)) != type_of(m, id))
            continue;
        Id result = interpolated(m, id, operand(m, id, INTERPOLANT), 0);
        if (result)
            inst_replace(m, id, result);
    }
}

bool has_forbidden_offset(const Module *m, Id id)
{
    const Inst *inst = inst_at(m, id);
    bool is_plain = (inst->op >= SpvOpImageSampleImplicitLod && inst->op <= SpvOpImageFetch) ||
                    inst->op == SpvOpImageRead || inst->op == SpvOpImageWrite;
    bool is_sparse =
        (inst->op >= SpvOpImageSparseSampleImplicitLod && inst->op <= SpvOpImageSparseFetch) ||
        inst->op == SpvOpImageSparseRead;
    uint32_t mask_at = info_of(m, id)->fixed;
    return (is_plain || is_sparse) && inst->count > mask_at &&
           (inst->args[mask_at] & SpvImageOperandsOffsetMask);
}

/* The two bits are neighbours, so the operand keeps its place. */
static void make_offset_constant(Module *m, Id id)
{
    uint32_t mask_at = info_of(m, id)->fixed;
    uint32_t *mask = &m->insts[id].args[mask_at];
    uint32_t earlier = !!(*mask & SpvImageOperandsBiasMask) + !!(*mask & SpvImageOperandsLodMask) +
                       2 * !!(*mask & SpvImageOperandsGradMask);
    Id offset = operand(m, id, mask_at + 1 + earlier);
    if (!(*mask & SpvImageOperandsConstOffsetMask) &&
        (is_constant(m, offset) || info_of(m, offset)->kind == KIND_SPEC_CONSTANT))
        *mask ^= SpvImageOperandsOffsetMask | SpvImageOperandsConstOffsetMask;
}

static void point_at_descriptor(Module *m, Id texel_pointer)
{
    Id image = operand(m, texel_pointer, 0);
    if (!is_descriptor_load(m, image))
        return;
    m->insts[texel_pointer].args[0] = operand(m, image, 0);
    if (has_trait(m, image, TRAIT_NON_UNIFORM))
        mark_non_uniform(m, texel_pointer);
}

void restore_operands(Job *job, Function *function)
{
    Module *m = job->m;
    FOR_CODE (id, m, function) {
        if (op_of(m, id) == SpvOpImageTexelPointer)
            point_at_descriptor(m, id);
        else if (has_forbidden_offset(m, id))
            make_offset_constant(m, id);
    }
}
