/* What signatures leave open about arithmetic, conversions and GLSL.std.450. */
#include "validate/instructions/checks.h"

/* A vector counts as one column. */
typedef struct Size {
    uint32_t rows, columns;
} Size;

static Size size_of(const Operation *o, Id type)
{
    if (op_of(o->m, type) != SpvOpTypeMatrix)
        return (Size){facts(o, type)->length, 1};
    return (Size){facts(o, o->m->insts[type].args[0])->length, facts(o, type)->length};
}

static Size transposed(Size size)
{
    return (Size){size.columns, size.rows};
}

void check_matrix_product(const Operation *o)
{
    Size result = size_of(o, o->type);
    Size left = size_of(o, arg_type(o, 0));
    if (o->op == SpvOpTranspose) {
        CHECK(o, result.rows == left.columns && result.columns == left.rows,
              "the result must have the operand's rows as its columns");
        return;
    }
    Size right = size_of(o, arg_type(o, 1));
    if (o->op == SpvOpVectorTimesMatrix) {
        left = transposed(left);
        result = transposed(result);
    } else if (o->op == SpvOpOuterProduct) {
        right = transposed(right);
    }
    CHECK(o,
          left.columns == right.rows && result.rows == left.rows && result.columns == right.columns,
          "%u by %u times %u by %u does not give %u by %u", left.rows, left.columns, right.rows,
          right.columns, result.rows, result.columns);
}

void check_square_matrix(const Operation *o)
{
    Size size = size_of(o, arg_type(o, 0));
    CHECK(o, size.rows == size.columns, "the matrix must be square");
}

/* The second member of a result whose first has the first operand's type. */
static Id second_result(const Operation *o)
{
    const Inst *pair = inst_at(o->m, o->type);
    CHECK(o, pair->count == 2, "the result must have two members");
    check_type(o, "the result's first member", pair->args[0], arg_type(o, 0));
    return pair->args[1];
}

void check_two_results(const Operation *o)
{
    check_type(o, "the result's second member", second_result(o), arg_type(o, 0));
}

void check_split_float(const Operation *o)
{
    Id part = o->count == 1 ? second_result(o) : type_pointee(o->m, arg_type(o, 1));
    if (o->op == GLSLstd450Modf || o->op == GLSLstd450ModfStruct) {
        check_type(o, "the whole part", part, arg_type(o, 0));
        return;
    }
    bool may_be_short = has_extension(o->v, "SPV_AMD_gpu_shader_int16");
    check_shape(o, "the exponent", part,
                SHAPE_INT | SHAPE_LANES | SHAPE_32 | (may_be_short ? SHAPE_16 : 0));
    CHECK(o, facts(o, part)->length == arg_facts(o, 0)->length,
          "the exponent must have as many components as the operand");
}

void check_derivative(const Operation *o)
{
    uint32_t width = facts(o, o->type)->width;
    CHECK(o, width == 32 || (width == 16 && has_extension(o->v, "SPV_AMD_gpu_shader_half_float")),
          "the result must have 32 bits");
}

void check_interpolation(const Operation *o)
{
    check_capability(o, SpvCapabilityInterpolationFunction);
    check_derivative(o);
    Id type = type_of(o->m, o->args[0]);
    /* HLSL interpolates copies, and legalization finds the input behind them. */
    if (o->v->options.before_hlsl_legalization &&
        (type == o->type || type_pointee(o->m, type) == o->type))
        return;
    CHECK(o, type_storage(o->m, type) == SpvStorageClassInput,
          "it must be given an input's pointer");
    check_type(o, "the result", o->type, type_pointee(o->m, type));
}

void check_bit_field(const Operation *o)
{
    if (o->v->is_vulkan && !o->v->options.allow_vulkan_32_bit_bitwise)
        CHECK(o, arg_facts(o, 0)->width == 32, "in Vulkan its base must have 32 bits");
}

void check_integer_dot(const Operation *o)
{
    const TypeFacts *vector = arg_facts(o, 0);
    bool is_unsigned = o->op == SpvOpUDot || o->op == SpvOpUDotAccSat;
    if (is_unsigned)
        check_shape(o, "the result", o->type, SHAPE_UNSIGNED | SHAPE_SCALAR);
    if (vector->shape & SHAPE_SCALAR) {
        CHECK(o, vector->width == 32 && o->count > grammar_ops[o->op].required,
              "packed vectors must have 32 bits and a format");
        check_capability(o, SpvCapabilityDotProductInput4x8BitPacked);
        return;
    }
    if (is_unsigned)
        check_shape(o, "the first vector", arg_type(o, 0), SHAPE_UNSIGNED | SHAPE_VECTOR);
    if (o->op != SpvOpSDot && o->op != SpvOpSDotAccSat)
        check_shape(o, "the second vector", arg_type(o, 1), SHAPE_UNSIGNED | SHAPE_VECTOR);
    CHECK(o, facts(o, o->type)->width >= vector->width, "the result is narrower than the operands");
    CHECK(o,
          can(o, SpvCapabilityDotProductInputAll) ||
              (vector->width == 8 && can(o, SpvCapabilityDotProductInput4x8Bit)),
          "it needs the capability DotProductInputAll");
}

void check_float_dot(const Operation *o)
{
    bool is_bfloat = arg_facts(o, 0)->is_encoded && arg_facts(o, 0)->width == 16;
    if (o->op == SpvOpDot) {
        if (is_bfloat)
            check_capability(o, SpvCapabilityBFloat16DotProductKHR);
        return;
    }
    check_type(o, "a component of the second vector", arg_facts(o, 1)->component,
               arg_facts(o, 0)->component);
    check_capability(o, is_bfloat ? SpvCapabilityDotProductBFloat16AccVALVE
                        : o->op == SpvOpFDot2MixAcc32VALVE
                            ? SpvCapabilityDotProductFloat16AccFloat32VALVE
                            : SpvCapabilityDotProductFloat16AccFloat16VALVE);
}

void check_width_conversion(const Operation *o)
{
    check_conversion(o);
    const TypeFacts *from = arg_facts(o, 0);
    const TypeFacts *to = facts(o, o->type);
    CHECK(o, o->op == SpvOpFConvert ? from->component != to->component : from->width != to->width,
          "the result must differ from the operand in width");
}

void check_address_conversion(const Operation *o)
{
    Id pointer = o->op == SpvOpConvertUToPtr ? o->type : arg_type(o, 0);
    Id number = o->op == SpvOpConvertUToPtr ? arg_type(o, 0) : o->type;
    CHECK(o, o->v->addressing_model != SpvAddressingModelLogical,
          "logical addressing has no addresses");
    if (can(o, SpvCapabilityMaskedGatherScatterINTEL))
        return;
    check_shape(o, "the pointer", pointer, SHAPE_POINTER);
    check_shape(o, "the address", number, SHAPE_SCALAR | (o->v->is_vulkan ? SHAPE_64 : 0));
    if (o->v->addressing_model == SpvAddressingModelPhysicalStorageBuffer64)
        CHECK(o, type_storage(o->m, pointer) == SpvStorageClassPhysicalStorageBuffer,
              "the pointer must be to PhysicalStorageBuffer");
}

void check_bitcast(const Operation *o)
{
    const Id types[] = {o->type, arg_type(o, 0)};
    bool has_pointer = type_is_pointer(o->m, types[0]) || type_is_pointer(o->m, types[1]);
    for (int i = 0; i < 2; i++)
        if (!type_is_pointer(o->m, types[i]))
            check_shape(o, i ? "the operand" : "the result", types[i],
                        (has_pointer ? SHAPE_INT : SHAPE_NUMBER) | SHAPE_LANES | SHAPE_COOPERATIVE);
    const TypeFacts *to = facts(o, types[0]);
    const TypeFacts *from = facts(o, types[1]);
    CHECK(o, has_pointer || lengths_agree(to->width * to->length, from->width * from->length),
          "the result must have as many bits as the operand");
}
