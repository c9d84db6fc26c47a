/* Signatures, calls, returns, phis and branch operands, and that definitions dominate uses. */
#include "ir/check.h"
#include "ir/read.h"
#include "ir/traits.h"
#include "validate/structure/structure.h"

static void check_signature(const Structure *s, Id function)
{
    const Module *m = s->m;
    const Inst *type = inst_at(m, arg_of(s, function, 1));
    REQUIRE(s->v, function, type->op == SpvOpTypeFunction, "its type must be an OpTypeFunction");
    REQUIRE(s->v, function, type->args[0] == type_of(m, function),
            "the result type must be the one that its function type returns");
    uint32_t index = 1;
    FOR_RING (id, m, function) {
        REQUIRE(s->v, id, index < type->count, "the function's type has fewer parameters");
        REQUIRE(s->v, id, type->args[index] == type_of(m, id), "the function's type has %%%u here",
                source_id(s->v, type->args[index]));
        index++;
    }
}

static bool is_variable_pointer_class(const Validator *v, SpvStorageClass storage)
{
    return storage == SpvStorageClassWorkgroup
               ? has_capability(v, SpvCapabilityVariablePointers)
               : storage == SpvStorageClassStorageBuffer &&
                     has_capability(v, SpvCapabilityVariablePointersStorageBuffer);
}

/* Whether the rules of logical addressing hold for values of this type. */
static bool is_logical_pointer(const Validator *v, Id type)
{
    return type_is_pointer(v->m, type) && !v->options.relax_logical_pointer &&
           type_storage(v->m, type) != SpvStorageClassPhysicalStorageBuffer &&
           (v->addressing_model == SpvAddressingModelLogical ||
            v->addressing_model == SpvAddressingModelPhysicalStorageBuffer64);
}

static void check_pointer_argument(const Structure *s, Id call, Id argument)
{
    const Module *m = s->m;
    SpvStorageClass storage = type_storage(m, type_of(m, argument));
    if (storage == SpvStorageClassUniformConstant || is_variable_pointer_class(s->v, storage))
        return;
    REQUIRE(s->v, call,
            storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate ||
                storage == SpvStorageClassWorkgroup || storage == SpvStorageClassAtomicCounter ||
                storage == SpvStorageClassTileImageEXT ||
                storage == SpvStorageClassShaderRecordBufferKHR,
            "a pointer in the storage class of %%%u cannot be passed", source_id(s->v, argument));
    REQUIRE(s->v, call, is_variable(m, argument) || op_of(m, argument) == SpvOpFunctionParameter,
            "the pointer %%%u must be a variable or a parameter", source_id(s->v, argument));
}

static void check_call(const Structure *s, Id call)
{
    const Module *m = s->m;
    const Inst *inst = inst_at(m, call);
    Id callee = inst->args[0];
    REQUIRE(s->v, call, op_of(m, callee) == SpvOpFunction, "it must call a function");
    REQUIRE(s->v, call, inst->type == type_of(m, callee), "the result type must be the function's");
    if (is_logical_pointer(s->v, inst->type))
        REQUIRE(s->v, call, is_variable_pointer_class(s->v, type_storage(m, inst->type)),
                "a pointer in this storage class cannot be returned");
    const Inst *type = inst_at(m, arg_of(s, callee, 1));
    if (type->op != SpvOpTypeFunction)
        check_signature(s, callee);
    REQUIRE(s->v, call, inst->count == type->count, "the function takes %u arguments",
            type->count - 1U);
    for (uint32_t i = 1; i < inst->count; i++) {
        Id given = type_of(m, inst->args[i]);
        /* DXC passes a buffer's struct for its twin without a layout, until it is legalized. */
        bool may_differ =
            s->v->options.before_hlsl_legalization && type_pointee(m, given) &&
            given != type->args[i] &&
            types_match_logically(s->v, type_pointee(m, given), type_pointee(m, type->args[i]));
        REQUIRE(s->v, call, given == type->args[i] || may_differ,
                "argument %u must have the type %%%u", i, source_id(s->v, type->args[i]));
        if (is_logical_pointer(s->v, given))
            check_pointer_argument(s, call, inst->args[i]);
    }
}

static bool can_choose_pointers(const Validator *v)
{
    return v->addressing_model != SpvAddressingModelLogical ||
           has_capability(v, SpvCapabilityVariablePointersStorageBuffer);
}

static void check_return(const Structure *s, Id id, Id function)
{
    const Module *m = s->m;
    Id wanted = type_of(m, function);
    if (op_of(m, id) == SpvOpReturn) {
        REQUIRE(s->v, id, op_of(m, wanted) == SpvOpTypeVoid, "the function must return a value");
        return;
    }
    REQUIRE(s->v, id, op_of(m, wanted) != SpvOpTypeVoid, "the function returns no value");
    REQUIRE(s->v, id, type_of(m, arg_of(s, id, 0)) == wanted,
            "the value must have the function's result type");
    REQUIRE(s->v, id, !is_logical_pointer(s->v, wanted) || can_choose_pointers(s->v),
            "returning a pointer needs variable pointers");
}

static void check_loop_controls(const Structure *s, Id id)
{
    uint32_t controls = arg_of(s, id, 2);
    uint32_t unrolling =
        SpvLoopControlUnrollMask | SpvLoopControlPeelCountMask | SpvLoopControlPartialCountMask;
    REQUIRE(s->v, id, !(controls & SpvLoopControlDontUnrollMask) || !(controls & unrolling),
            "DontUnroll cannot go with Unroll, PeelCount or PartialCount");
    uint32_t earlier = SpvLoopControlDependencyLengthMask | SpvLoopControlMinIterationsMask |
                       SpvLoopControlMaxIterationsMask;
    if (controls & SpvLoopControlIterationMultipleMask)
        REQUIRE(s->v, id, arg_of(s, id, 3 + __builtin_popcount(controls & earlier)) > 0,
                "IterationMultiple must not be 0");
}

static void check_conditional(const Structure *s, Id id)
{
    const Module *m = s->m;
    const Inst *inst = inst_at(m, id);
    REQUIRE(s->v, id, inst->count == 3 || inst->count == 5, "it takes two weights or none");
    REQUIRE(s->v, id, op_of(m, type_of(m, inst->args[0])) == SpvOpTypeBool,
            "the condition must be a bool");
    REQUIRE(s->v, id, inst->args[1] != inst->args[2] || !version_at_least(m, 6),
            "the two targets must differ from SPIR-V 1.6 on");
}

static void check_dominated(const Structure *s, const Cfg *cfg, Id user, Id value, uint32_t block)
{
    if (is_in_block(s->m, value) && cfg->blocks[block].reachable)
        REQUIRE(s->v, user,
                function_around(s->m, value) == function_around(s->m, user) &&
                    dominates(cfg, block_of(s->m, value), block),
                "the definition of %%%u does not dominate this use", source_id(s->v, value));
}

static void check_phi(const Structure *s, const Cfg *cfg, Id phi, Id *expected_by)
{
    const Module *m = s->m;
    const Inst *inst = inst_at(m, phi);
    SpvOp type = op_of(m, inst->type);
    REQUIRE(s->v, phi, type != SpvOpTypeVoid, "the result type must not be void");
    REQUIRE(s->v, phi, !type_is_pointer(m, inst->type) || can_choose_pointers(s->v),
            "choosing a pointer needs variable pointers");
    bool is_handle =
        type == SpvOpTypeSampledImage || ((type == SpvOpTypeImage || type == SpvOpTypeSampler) &&
                                          has_capability(s->v, SpvCapabilityShader));
    REQUIRE(s->v, phi,
            !is_handle || s->v->options.before_hlsl_legalization ||
                has_capability(s->v, SpvCapabilityBindlessTextureNV),
            "it cannot choose an image or a sampler");
    REQUIRE(s->v, phi, phi_matches_preds(m, &cfg->blocks[block_of(m, phi)], phi, expected_by),
            "it must name each predecessor of its block once");
    for (uint32_t i = 0; i < inst->count; i += 2)
        check_dominated(s, cfg, phi, inst->args[i], m->position[inst->args[i + 1]]);
}

/* `scratch` has, for a global variable, the last function that was seen to use it. */
static void check_operands(const Structure *s, const Function *function, Id id)
{
    Module *m = s->m;
    const Inst *inst = inst_at(m, id);
    FOR_ID_ARGS (arg, inst) {
        const Inst *used = inst_at(m, *arg);
        if (*arg >= s->globals_end) {
            if (used->owner != inst->owner && inst->op != SpvOpPhi)
                check_dominated(s, function->cfg, id, *arg, m->position[inst->owner]);
        } else if (is_variable(m, *arg) && m->scratch[*arg] != function->id) {
            m->scratch[*arg] = function->id;
            list_push(m->arena, &facts_of(s, function->id)->global_uses, *arg);
            list_push(m->arena, &facts_of(s, function->id)->global_uses, id);
        }
    }
}

static void check_variable_place(const Structure *s, Id id)
{
    const Module *m = s->m;
    Id before = m->insts[id].prev;
    while (is_older_debug_info(m, before))
        before = m->insts[before].prev;
    REQUIRE(s->v, id, op_of(m, before) == SpvOpLabel || is_variable(m, before),
            "a function's variables must come first in its first block");
}

static void check_instruction(const Structure *s, const Function *function, Id id, Id *expected_by)
{
    const Module *m = s->m;
    switch (op_of(m, id)) {
    case SpvOpVariable:
    case SpvOpUntypedVariableKHR:
        check_variable_place(s, id);
        break;
    case SpvOpPhi:
        check_phi(s, function->cfg, id, expected_by);
        break;
    case SpvOpFunctionCall:
        check_call(s, id);
        list_push(m->arena, &facts_of(s, function->id)->calls, id);
        break;
    case SpvOpSetMeshOutputsEXT:
        list_push(m->arena, &facts_of(s, function->id)->mesh_counts, id);
        break;
    case SpvOpReturn:
    case SpvOpReturnValue:
        check_return(s, id, function->id);
        break;
    case SpvOpBranchConditional:
        check_conditional(s, id);
        break;
    case SpvOpLoopMerge:
        check_loop_controls(s, id);
        /* fall through */
    case SpvOpSelectionMerge:
        REQUIRE(s->v, id, m->insts[id].next == id + 1, "its branch must follow it at once");
        break;
    default:
        break;
    }
}

bool is_imported(const Structure *s, Id id)
{
    FOR_DECORATIONS (note, s->m, id) {
        const Inst *inst = inst_at(s->m, note);
        if (inst->args[1] == SpvDecorationLinkageAttributes)
            return inst->args[inst->count - 1] == SpvLinkageTypeImport;
    }
    return false;
}

void check_function(Structure *s, Function *function)
{
    Module *m = s->m;
    check_signature(s, function->id);
    REQUIRE(s->v, function->id, is_imported(s, function->id) == (function->labels.count == 0),
            "a function must have either a body or Import linkage");
    /* A kernel's control flow need not be structured, and cfg.h knows no other. */
    if (function->labels.count == 0 || !has_capability(s->v, SpvCapabilityShader))
        return;
    ArenaMark mark = m->temp->top;
    const Cfg *cfg = cfg_with_dominators(m, function);
    Id *expected_by = ARENA_ZEROED(m->temp, Id, cfg->count);
    for (Id id = entry_label(function); id < function->end; id++) {
        if (!is_in_block(m, id))
            continue;
        check_instruction(s, function, id, expected_by);
        check_operands(s, function, id);
    }
    check_control_flow(s, cfg);
    arena_release(m->temp, mark);
}
