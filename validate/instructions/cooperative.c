/* Cooperative matrices and vectors. */
#include "ir/decorations.h"
#include "validate/instructions/checks.h"

/* The args of a matrix's type. NV's has no use. */
typedef enum Property { SCOPE = 1, ROWS, COLUMNS, USE } Property;

enum { OPEN = -1 };

/* OPEN if specialization decides it. */
static int64_t property(const Operation *o, Id type, Property which)
{
    const Inst *inst = inst_at(o->m, type);
    uint32_t value = 0;
    return which < inst->count && constant_index(o->m, inst->args[which], &value) ? (int64_t)value
                                                                                  : OPEN;
}

static bool may_equal(int64_t a, int64_t b)
{
    return a == b || a == OPEN || b == OPEN;
}

static bool agree(const Operation *o, Id a, Property of_a, Id b, Property of_b)
{
    return may_equal(property(o, a, of_a), property(o, b, of_b));
}

bool cooperative_types_agree(const Operation *o, Id a, Id b)
{
    for (Property which = SCOPE; which <= USE; which++)
        if (!agree(o, a, which, b, which))
            return false;
    return true;
}

void check_cooperative_type(const Operation *o)
{
    check_shape(o, "its component", o->args[0], SHAPE_NUMBER | SHAPE_SCALAR);
    for (uint32_t i = 1; i < o->count; i++)
        CHECK(o,
              is_any_constant(o->m, o->args[i]) &&
                  is_shaped(o, arg_type(o, i), SHAPE_INT | SHAPE_SCALAR),
              "its scope, size and use must be integer constants");
    int64_t scope = property(o, o->id, SCOPE);
    CHECK(o, may_equal(scope, SpvScopeSubgroup) || scope == SpvScopeWorkgroup,
          "its scope must be Subgroup or Workgroup");
    const Inst *component = inst_at(o->m, o->args[0]);
    if (!facts(o, o->args[0])->is_encoded)
        return;
    if (component->args[1] == SpvFPEncodingBFloat16KHR)
        check_capability(o, SpvCapabilityBFloat16CooperativeMatrixKHR);
    else if (component->args[1] <= SpvFPEncodingFloat8E5M2EXT)
        check_capability(o, SpvCapabilityFloat8CooperativeMatrixEXT);
}

void check_matrix_length(const Operation *o)
{
    bool is_nv = o->op == SpvOpCooperativeMatrixLengthNV;
    CHECK(o,
          op_of(o->m, o->args[0]) ==
              (is_nv ? SpvOpTypeCooperativeMatrixNV : SpvOpTypeCooperativeMatrixKHR),
          "it must name a cooperative matrix type of its own extension");
}

void check_multiply_add(const Operation *o)
{
    Id left = arg_type(o, 0), right = arg_type(o, 1);
    const Id sums[] = {arg_type(o, 2), o->type};
    for (int i = 0; i < 2; i++) {
        CHECK(o,
              agree(o, left, COLUMNS, right, ROWS) && agree(o, left, ROWS, sums[i], ROWS) &&
                  agree(o, right, COLUMNS, sums[i], COLUMNS),
              "the sizes of its matrices do not fit together");
        CHECK(o, agree(o, left, SCOPE, right, SCOPE) && agree(o, left, SCOPE, sums[i], SCOPE),
              "its matrices must have one scope");
    }
}

void check_conversion(const Operation *o)
{
    Id from = arg_type(o, 0), to = o->type;
    if (!((facts(o, from)->shape | facts(o, to)->shape) & SHAPE_COOPERATIVE))
        return;
    CHECK(o, op_of(o->m, from) == op_of(o->m, to), "it must take and give one kind of matrix");
    bool transposes = o->op == SpvOpCooperativeMatrixTransposeNV ||
                      decoration_find(o->m, o->id, SpvDecorationCooperativeMatrixTransposeEXT);
    CHECK(
        o,
        agree(o, from, SCOPE, to, SCOPE) && agree(o, from, ROWS, to, transposes ? COLUMNS : ROWS) &&
            agree(o, from, COLUMNS, to, transposes ? ROWS : COLUMNS),
        "the result must have the operand's scope and %s", transposes ? "transposed size" : "size");
    bool has_accumulator = property(o, from, USE) == SpvCooperativeMatrixUseMatrixAccumulatorKHR ||
                           property(o, to, USE) == SpvCooperativeMatrixUseMatrixAccumulatorKHR;
    CHECK(o,
          agree(o, from, USE, to, USE) ||
              (has_accumulator && (can(o, SpvCapabilityCooperativeMatrixConversionsNV) ||
                                   can(o, SpvCapabilityCooperativeMatrixConversionsEXT))),
          "a matrix can change its use only to or from an accumulator, and with a capability");
}

static void check_qcom_number(const Operation *o, Id type, uint32_t integer_width)
{
    const TypeFacts *number = facts(o, type);
    CHECK(o,
          is_shaped(o, type, SHAPE_FLOAT32 | SHAPE_16) ||
              (is_shaped(o, type, SHAPE_INT | SHAPE_SCALAR) && number->width == integer_width),
          "its numbers must be 16- or 32-bit floats, or %u-bit integers", integer_width);
}

void check_array_conversion(const Operation *o)
{
    Id from = without_array(o, arg_type(o, 0)), to = without_array(o, o->type);
    check_qcom_number(o, from, 32);
    check_qcom_number(o, to, 32);
    if (o->op == SpvOpExtractSubArrayQCOM)
        check_type(o, "an element of the result", to, from);
    else
        CHECK(o,
              lengths_agree(arg_facts(o, 0)->length * facts(o, from)->width,
                            facts(o, o->type)->length * facts(o, to)->width),
              "the result must have as many bits as the operand");
}

/* Each invocation's array is one row or column, as numbers or packed into words. */
void check_matrix_from_arrays(const Operation *o)
{
    enum { FACTOR_BITS = 256 };
    bool constructs = o->op == SpvOpCompositeConstructCoopMatQCOM;
    Id matrix = constructs ? o->type : arg_type(o, 0);
    Id array = constructs ? arg_type(o, 0) : o->type;
    CHECK(o, may_equal(property(o, matrix, SCOPE), SpvScopeSubgroup),
          "the matrix's scope must be Subgroup");
    int64_t use = property(o, matrix, USE);
    if (use == OPEN)
        return;
    bool is_factor = use != SpvCooperativeMatrixUseMatrixAccumulatorKHR;
    const TypeFacts *numbers = facts(o, matrix);
    check_qcom_number(o, numbers->component, is_factor ? 8 : 32);
    int64_t side = property(o, matrix, use == SpvCooperativeMatrixUseMatrixBKHR ? ROWS : COLUMNS);
    uint32_t length = facts(o, array)->length;
    if (side == OPEN)
        return;
    CHECK(o, !is_factor || side * numbers->width == FACTOR_BITS,
          "a row of A, or a column of B, must have 256 bits");
    bool is_packed =
        is_shaped(o, without_array(o, array), SHAPE_UNSIGNED | SHAPE_SCALAR | SHAPE_32);
    bool is_plain = without_array(o, array) == numbers->component || (constructs && is_packed);
    CHECK(o,
          !length || (is_plain && length == side) ||
              (is_packed && length == side * numbers->width / 32),
          "the array must hold one row or column, as it is or packed into unsigned words");
}
