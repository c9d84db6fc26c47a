/* Gives each instruction to its rules, and knows who may use which kinds of value. */
#include "ir/decorations.h"
#include "validate/instructions/signatures.h"
#include "validate/rules.h"

static void check_pointer_may_vary(const Operation *o, Id type)
{
    CHECK(o, !(facts(o, type)->holds & HOLDS_FIXED_POINTER),
          "only a variable pointer, to StorageBuffer or Workgroup and with its capability, may be "
          "used so");
}

static void check_pointer_use(const Operation *o, Id type)
{
    switch (o->op) {
    case SpvOpReturnValue:
    case SpvOpPtrEqual:
    case SpvOpPtrNotEqual:
    case SpvOpPtrDiff:
    case SpvOpVariable:
        check_pointer_may_vary(o, type);
        break;
    case SpvOpCompositeConstruct:
    case SpvOpCompositeInsert:
    case SpvOpConstantComposite:
    case SpvOpBitcast:
        REFUSE(o->v, o->id, "it cannot take a logical pointer");
    default:
        break;
    }
}

static void check_pointer_result(const Operation *o)
{
    switch (o->op) {
    case SpvOpSelect:
    case SpvOpPhi:
    case SpvOpFunction:
    case SpvOpFunctionCall:
    case SpvOpPtrAccessChain:
    case SpvOpUntypedPtrAccessChainKHR:
    case SpvOpLoad:
    case SpvOpConstantNull:
        check_pointer_may_vary(o, o->type);
        break;
    case SpvOpCompositeExtract:
    case SpvOpBitcast:
    case SpvOpConvertUToPtr:
    case SpvOpInBoundsPtrAccessChain:
        REFUSE(o->v, o->id, "it cannot give a logical pointer");
    default:
        break;
    }
}

static void check_sampled_image_use(const Operation *o, Id value)
{
    CHECK(o, o->m->insts[value].owner == o->m->insts[o->id].owner,
          "the OpSampledImage %%%u may be used only in its own block", source_id(o->v, value));
    CHECK(o,
          o->op != SpvOpPhi && o->op != SpvOpSelect && o->op != SpvOpFunctionCall &&
              o->op != SpvOpReturnValue && o->op != SpvOpCompositeConstruct &&
              o->op != SpvOpCompositeInsert &&
              (o->op != SpvOpStore || can(o, SpvCapabilityBindlessTextureNV)),
          "the OpSampledImage %%%u may be used only by image instructions", source_id(o->v, value));
}

static void check_rounded_use(const Operation *o, Id value)
{
    if (o->op == SpvOpFConvert || !can(o, SpvCapabilityShader) ||
        !decoration_find(o->m, value, SpvDecorationFPRoundingMode))
        return;
    SpvStorageClass storage = o->op == SpvOpStore ? arg_storage(o, 0) : SpvStorageClassMax;
    CHECK(o,
          is_shaped(o, type_of(o->m, value), SHAPE_16) &&
              (is_host_visible(storage) || storage == SpvStorageClassOutput),
          "with FPRoundingMode, %%%u must have 16 bits and be stored to a buffer or an output",
          source_id(o->v, value));
}

static bool only_moves(SpvOp op)
{
    return op == SpvOpStore || op == SpvOpCopyObject || op == SpvOpFConvert ||
           op == SpvOpUConvert || op == SpvOpSConvert;
}

static bool takes_function(const Operation *o, const uint32_t *arg)
{
    uint32_t flags = grammar_ops[o->op].flags;
    return !(flags & OP_REVIEWED) || (flags & OP_TAKES_FUNCTION) ||
           (o->op == SpvOpFunctionCall && arg == o->args);
}

static void check_uses(const Operation *o)
{
    FOR_ID_ARGS (arg, inst_at(o->m, o->id)) {
        const Inst *value = inst_at(o->m, *arg);
        const TypeFacts *type = facts(o, value->type);
        if (value->op == SpvOpFunction) {
            CHECK(o, takes_function(o, arg), "the function %%%u is no value",
                  source_id(o->v, *arg));
            continue;
        }
        if (is_logical_pointer(o, value->type))
            check_pointer_use(o, value->type);
        if ((type->holds & HOLDS_STORAGE_ONLY) && !(type->shape & SHAPE_POINTER))
            CHECK(o, only_moves(o->op),
                  "without Int8, Int16 or Float16, %%%u may only be stored, copied or converted",
                  source_id(o->v, *arg));
        if (value->op == SpvOpSampledImage && *arg < o->id)
            check_sampled_image_use(o, *arg);
        else if (value->op == SpvOpFConvert && o->m->decorations[*arg])
            check_rounded_use(o, *arg);
    }
    if (is_logical_pointer(o, o->type))
        check_pointer_result(o);
}

/* The operation that an instruction names in the last of its first `skipped` args. */
static Operation inner_operation(const Operation *o, uint32_t skipped)
{
    Operation inner = *o;
    inner.op = o->args[skipped - 1];
    inner.args += skipped;
    inner.count -= skipped;
    return inner;
}

static void check_glsl(const Operation *inner)
{
    CHECK(inner, inner->op < glsl_signature_count && glsl_signatures[inner->op],
          "GLSL.std.450 has no instruction %u", inner->op);
    const Signature *signature = &signatures[glsl_signatures[inner->op]];
    CHECK(inner, inner->count == signature->count,
          "instruction %u of GLSL.std.450 takes %u operands", inner->op, signature->count);
    check_signature(inner, signature);
    CHECK(inner, !facts(inner, inner->type)->is_encoded, "GLSL.std.450 takes only IEEE 754 floats");
}

static void check_non_semantic(const Operation *o, bool is_debug_info)
{
    const Module *m = o->m;
    Id owner = m->insts[o->id].owner;
    CHECK(o, op_of(m, owner) != SpvOpFunctionEnd || owner < o->id || is_debug_info,
          "in a function it must stand in a block");
    bool refers_ahead = false;
    for (uint32_t i = 2; i < o->count; i++) {
        refers_ahead |= o->args[i] >= o->id;
        CHECK(o,
              o->args[i] < o->id || op_of(m, o->args[i]) == SpvOpFunction || o->op != SpvOpExtInst,
              "only OpExtInstWithForwardRefsKHR may use an id before its definition");
    }
    CHECK(o, refers_ahead || o->op == SpvOpExtInst, "it must use an id before its definition");
}

static void check_extended(const Operation *o)
{
    static const char shader_debug_info[] = "NonSemantic.Shader.DebugInfo.";
    const Inst *import = inst_at(o->m, o->args[0]);
    CHECK(o, import->op == SpvOpExtInstImport, "its set must be an OpExtInstImport");
    const char *set = inst_string(import, 0);
    Operation inner = inner_operation(o, 2);
    if (set_is_non_semantic(set)) {
        bool is_debug_info = strncmp(set, shader_debug_info, sizeof shader_debug_info - 1) == 0;
        check_non_semantic(o, is_debug_info);
        if (is_debug_info)
            check_debug_info(&inner);
        return;
    }
    CHECK(o, o->op == SpvOpExtInst, "only a NonSemantic instruction may refer ahead");
    if (strcmp(set, "GLSL.std.450") == 0) {
        check_glsl(&inner);
        check_uses(o);
    }
}

static bool specializes_only_in_kernels(SpvOp op)
{
    return (op >= SpvOpConvertFToU && op <= SpvOpConvertUToF) || op == SpvOpBitcast ||
           op == SpvOpFNegate || op == SpvOpFAdd || op == SpvOpFSub || op == SpvOpFMul ||
           op == SpvOpFDiv || op == SpvOpFRem || op == SpvOpFMod || op == SpvOpConvertPtrToU ||
           op == SpvOpConvertUToPtr || (op >= SpvOpAccessChain && op <= SpvOpPtrAccessChain);
}

static void check_spec_constant_op(const Operation *o)
{
    Operation inner = inner_operation(o, 1);
    if (!can(o, SpvCapabilityKernel)) {
        CHECK(o, !specializes_only_in_kernels(inner.op), "%s needs the capability Kernel here",
              grammar_op_name(inner.op));
        CHECK(o,
              inner.op != SpvOpUConvert || version_at_least(o->m, 4) ||
                  has_extension(o->v, "SPV_AMD_gpu_shader_int16"),
              "OpUConvert needs SPIR-V 1.4 here");
    }
    bool is_address = is_shaped(o, o->type, SHAPE_POINTER);
    CHECK(o, is_address || !(facts(o, o->type)->holds & HOLDS_STORAGE_ONLY),
          "an 8- or 16-bit result needs the capability Int8, Int16 or Float16");
    if (grammar_ops[inner.op].kind == KIND_PURE && core_signatures[inner.op] && !is_address)
        check_signature(&inner, &signatures[core_signatures[inner.op]]);
}

static void check_debug_instruction(const Operation *o)
{
    if (o->op == SpvOpLine) {
        CHECK(o, op_of(o->m, o->args[0]) == SpvOpString, "its file must be an OpString");
    } else if (o->op == SpvOpMemberName) {
        const Inst *type = inst_at(o->m, o->args[0]);
        CHECK(o, type->op == SpvOpTypeStruct && o->args[1] < type->count,
              "it must name a member of a struct");
    } else if (o->op == SpvOpSourceContinued) {
        SpvOp before = op_of(o->m, o->id - 1);
        CHECK(o, before == SpvOpSource || before == SpvOpSourceContinued,
              "it must follow an OpSource");
    }
}

static void check_instruction(const Operation *o)
{
    OpKind kind = grammar_ops[o->op].kind;
    if (kind == KIND_TYPE) {
        check_type_declaration(o);
    } else if (kind < KIND_TYPE || o->op == SpvOpLine) {
        check_debug_instruction(o);
    } else if (op_is_extended(o->op)) {
        check_extended(o);
    } else if (o->op == SpvOpSpecConstantOp) {
        check_spec_constant_op(o);
    } else {
        if (core_signatures[o->op])
            check_signature(o, &signatures[core_signatures[o->op]]);
        check_uses(o);
    }
}

void validate_instructions(Validator *v)
{
    Module *m = v->m;
    v->type_facts = ARENA_ZEROED(m->arena, TypeFacts, v->first_function);
    intern_start(m);
    for (Id id = FIRST_INSTRUCTION; id < m->read_count; id++) {
        Operation o = operation_at(v, id);
        if (o.op != SpvOpNop)
            check_instruction(&o);
    }
    check_variable_pointers(v);
}
