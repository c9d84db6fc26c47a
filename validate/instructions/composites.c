/* Constants, and making, copying and taking apart composites. */
#include "validate/instructions/checks.h"

void check_scalar_constant(const Operation *o)
{
    const TypeFacts *type = facts(o, o->type);
    CHECK(o, o->count == (type->width + 31ULL) / 32,
          "its value must take as many words as its type");
    uint32_t used = type->width % 32;
    if (!used)
        return;
    uint32_t last = o->args[o->count - 1];
    uint64_t extended =
        type->shape & SHAPE_SIGNED ? (uint64_t)sign_extend(last, used) : last & width_mask(used);
    CHECK(o, last == (uint32_t)extended, "its value does not fit in %u bits", type->width);
}

void check_constant_data(const Operation *o)
{
    Id element = without_array(o, o->type);
    check_shape(o, "an element", element, SHAPE_INT | SHAPE_SCALAR);
    uint32_t bytes = facts(o, o->type)->length * (facts(o, element)->width / 8);
    CHECK(o, o->count && lengths_agree(o->count, (bytes + 3) / 4),
          "its data must take as many words as its type");
}

void check_null_or_undef(const Operation *o)
{
    const TypeFacts *type = facts(o, o->type);
    CHECK(o, op_of(o->m, o->type) != SpvOpTypeVoid, "the result cannot be void");
    CHECK(o, o->op != SpvOpConstantNull || !(type->holds & HOLDS_NO_NULL),
          "its type has no null value");
    CHECK(o,
          o->op == SpvOpCopyObject || (type->shape & SHAPE_POINTER) ||
              !(type->holds & HOLDS_STORAGE_ONLY),
          "an 8- or 16-bit result needs the capability Int8, Int16 or Float16");
}

/* False for a composite of an extension, whose parts we do not know. */
static bool check_is_composite(const Operation *o, const char *what, Id type)
{
    if (!(info_of(o->m, type)->flags & OP_REVIEWED) && !facts(o, type)->shape)
        return false;
    check_shape(o, what, type,
                SHAPE_VECTOR | SHAPE_MATRIX | SHAPE_COOPERATIVE | SHAPE_STRUCT | SHAPE_ARRAY);
    return true;
}

/* 0 if it is not known. */
static uint32_t part_count(const Operation *o, Id type)
{
    return op_of(o->m, type) == SpvOpTypeStruct ? o->m->insts[type].count : facts(o, type)->length;
}

static Id part_type(const Operation *o, Id type, uint32_t index)
{
    return o->m->insts[type].args[op_of(o->m, type) == SpvOpTypeStruct ? index : 0];
}

static void check_each_part(const Operation *o)
{
    uint32_t wanted = is_shaped(o, o->type, SHAPE_COOPERATIVE) ? 1 : part_count(o, o->type);
    CHECK(o, o->count == wanted || (!wanted && op_of(o->m, o->type) != SpvOpTypeStruct),
          "it has %u constituents but its type has %u", o->count, wanted);
    for (uint32_t i = 0; i < o->count; i++)
        check_type(o, "a constituent", arg_type(o, i), part_type(o, o->type, i));
}

static void check_parts_are_constants(const Operation *o)
{
    bool is_fixed = grammar_ops[o->op].kind == KIND_CONSTANT;
    for (uint32_t i = 0; i < o->count; i++) {
        SpvOp op = op_of(o->m, o->args[i]);
        CHECK(o, op == SpvOpUndef || is_any_constant(o->m, o->args[i]),
              "its constituents must be constants");
        CHECK(o,
              !is_fixed || grammar_ops[op].kind != KIND_SPEC_CONSTANT ||
                  op == SpvOpConstantSizeOfEXT,
              "only a specialization constant may be made of one");
    }
}

void check_composite_constant(const Operation *o)
{
    if (check_is_composite(o, "the result", o->type))
        check_each_part(o);
    check_parts_are_constants(o);
}

void check_replicate(const Operation *o)
{
    if (!check_is_composite(o, "the result", o->type))
        return;
    uint32_t count = op_of(o->m, o->type) == SpvOpTypeStruct ? part_count(o, o->type) : 1;
    module_spend(o->m, count, "composites");
    for (uint32_t i = 0; i < count; i++)
        check_type(o, "the value", arg_type(o, 0), part_type(o, o->type, i));
    if (o->op != SpvOpCompositeConstructReplicateEXT)
        check_parts_are_constants(o);
}

static void check_vector_construct(const Operation *o)
{
    const TypeFacts *result = facts(o, o->type);
    CHECK(o,
          o->count >= 2 || op_of(o->m, o->type) != SpvOpTypeVector ||
              can(o, SpvCapabilityLongVectorEXT),
          "a vector is made of at least two constituents");
    uint32_t lanes = 0;
    for (uint32_t i = 0; i < o->count; i++) {
        const TypeFacts *part = arg_facts(o, i);
        CHECK(o,
              arg_type(o, i) == result->component ||
                  ((part->shape & SHAPE_VECTOR) && part->component == result->component),
              "a constituent must be a scalar or vector of the result's component type");
        lanes += part->shape & SHAPE_VECTOR ? part->length : 1;
    }
    CHECK(o, lengths_agree(lanes, result->length), "it has %u components but its type has %u",
          lanes, result->length);
}

void check_construct(const Operation *o)
{
    if (!check_is_composite(o, "the result", o->type))
        return;
    CHECK(o, op_of(o->m, o->type) != SpvOpTypeRuntimeArray, "a runtime array cannot be made");
    if (is_shaped(o, o->type, SHAPE_VECTOR))
        check_vector_construct(o);
    else if (op_of(o->m, o->type) != SpvOpTypeArray || part_count(o, o->type))
        check_each_part(o);
}

void check_extract_or_insert(const Operation *o)
{
    uint32_t first = o->op == SpvOpCompositeInsert ? 2 : 1;
    CHECK(o, o->count > first && o->count - first <= MAX_INDICES, "it takes 1 to 255 indices");
    Id type = arg_type(o, first - 1);
    for (uint32_t i = first; i < o->count; i++) {
        if (!check_is_composite(o, "what is indexed", type))
            return;
        uint32_t count = part_count(o, type);
        bool is_open = op_of(o->m, type) == SpvOpTypeVectorIdEXT ||
                       (!count && op_of(o->m, type) != SpvOpTypeStruct);
        CHECK(o, is_open || o->args[i] < count, "index %u is past the %u parts of type %%%u",
              o->args[i], count, source_id(o->v, type));
        type = part_type(o, type, o->args[i]);
    }
    if (first == 1)
        check_type(o, "the result", o->type, type);
    else
        check_type(o, "the object", arg_type(o, 0), type);
}

void check_shuffle(const Operation *o)
{
    uint32_t wanted = facts(o, o->type)->length;
    CHECK(o, !wanted || o->count - 2 == wanted, "it picks %u components but its type has %u",
          o->count - 2, wanted);
    if (op_of(o->m, arg_type(o, 0)) != SpvOpTypeVector ||
        op_of(o->m, arg_type(o, 1)) != SpvOpTypeVector)
        return;
    uint32_t lanes = arg_facts(o, 0)->length + arg_facts(o, 1)->length;
    for (uint32_t i = 2; i < o->count; i++)
        CHECK(o, o->args[i] < lanes || o->args[i] == UNDEFINED_LANE,
              "component %u is past the %u that the vectors have", o->args[i], lanes);
}

void check_select(const Operation *o)
{
    bool takes_composites = version_at_least(o->m, 4);
    uint32_t forms = SHAPE_LANES | SHAPE_POINTER;
    if (takes_composites)
        forms |= SHAPE_MATRIX | SHAPE_STRUCT | SHAPE_ARRAY;
    if (can(o, SpvCapabilityBindlessTextureNV))
        forms |= SHAPE_IMAGE | SHAPE_SAMPLER | SHAPE_SAMPLED_IMAGE;
    check_shape(o, "the result", o->type, forms);
    uint32_t lanes = is_shaped(o, o->type, SHAPE_VECTOR) ? facts(o, o->type)->length : 1;
    const TypeFacts *condition = arg_facts(o, 0);
    CHECK(o,
          lengths_agree(lanes, condition->length) ||
              (takes_composites && (condition->shape & SHAPE_SCALAR)),
          "the condition must have as many components as the result");
}

void check_copy_logical(const Operation *o)
{
    CHECK(o, o->type != arg_type(o, 0), "the result's type must differ from the operand's");
    CHECK(o, types_match_logically(o->v, o->type, arg_type(o, 0)),
          "the result's type must match the operand's but for decorations");
}

void check_abort(const Operation *o)
{
    CHECK(o, types_match_logically(o->v, o->args[0], arg_type(o, 1)),
          "the message's type must match the one that it names");
}
