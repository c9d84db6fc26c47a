/* Products and transposes of constant matrices. A vector counts as a matrix of one column. */
#include "passes/fold/evaluate.h"
#include "passes/fold/rules.h"
#include "passes/fold/scalar_math.h"

typedef struct Matrix {
    uint32_t column_count;
    Lanes columns[MAX_LANES];
} Matrix;

static bool read_matrix(Module *m, Id id, Matrix *matrix)
{
    bool is_matrix = op_of(m, type_of(m, id)) == SpvOpTypeMatrix;
    matrix->column_count = is_matrix ? type_member_count(m, type_of(m, id)) : 1;
    if (!matrix->column_count || matrix->column_count > MAX_LANES)
        return false;
    for (uint32_t c = 0; c < matrix->column_count; c++)
        if (!constant_lanes(m, is_matrix ? constant_member(m, id, c) : id, &matrix->columns[c]))
            return false;
    return true;
}

static Matrix transposed(const Matrix *matrix)
{
    Matrix result = {.column_count = matrix->columns[0].count};
    for (uint32_t c = 0; c < result.column_count; c++) {
        result.columns[c] = (Lanes){matrix->columns[0].scalar_type, matrix->column_count, {0}};
        for (uint32_t r = 0; r < matrix->column_count; r++)
            result.columns[c].bits[r] = matrix->columns[r].bits[c];
    }
    return result;
}

/* Of each column of `rows` with each of `columns`. */
static bool dot_all(const Module *m, const Matrix *rows, const Matrix *columns, Matrix *result)
{
    Id scalar_type = rows->columns[0].scalar_type;
    uint32_t width = type_width(m, scalar_type);
    *result = (Matrix){.column_count = columns->column_count};
    for (uint32_t c = 0; c < columns->column_count; c++) {
        result->columns[c] = (Lanes){scalar_type, rows->column_count, {0}};
        for (uint32_t r = 0; r < rows->column_count; r++)
            if (!exact_dot(width, &rows->columns[r], &columns->columns[c],
                           &result->columns[c].bits[r]))
                return false;
    }
    return true;
}

static Id make_constant(Module *m, Id type, const Matrix *matrix)
{
    bool is_matrix = op_of(m, type) == SpvOpTypeMatrix;
    Id column_type = is_matrix ? type_member(m, type, 0) : type;
    if (matrix->column_count != (is_matrix ? type_member_count(m, type) : 1) ||
        matrix->columns[0].count != type_lanes(m, column_type) ||
        matrix->columns[0].scalar_type != type_scalar(m, column_type))
        return 0;
    Id columns[MAX_LANES] = {0};
    for (uint32_t c = 0; c < matrix->column_count; c++)
        columns[c] = constant_from_lanes(m, column_type, matrix->columns[c].bits);
    return is_matrix
               ? intern(m, SpvOpConstantComposite, type, (Args){columns, matrix->column_count})
               : columns[0];
}

static bool has_negative_zero(Module *m, Id vector)
{
    Lanes lanes;
    bool is_known = constant_lanes(m, vector, &lanes);
    for (uint32_t i = 0; is_known && i < lanes.count; i++)
        if (lanes.bits[i] == float_bits(-0.0, type_width(m, lanes.scalar_type)))
            return true;
    return false;
}

static Id scale(Module *m, const Inst *inst)
{
    uint32_t count = type_member_count(m, inst->type);
    Id columns[MAX_LANES];
    if (op_of(m, inst->type) != SpvOpTypeMatrix || count > MAX_LANES)
        return 0;
    for (uint32_t c = 0; c < count; c++) {
        columns[c] = evaluate(m, SpvOpVectorTimesScalar, type_member(m, inst->type, c),
                              ARGS(constant_member(m, inst->args[0], c), inst->args[1]));
        /* A device may make +0 of any product with zero. */
        if (has_negative_zero(m, columns[c]))
            return 0;
    }
    return evaluate(m, SpvOpCompositeConstruct, inst->type, (Args){columns, count});
}

Id fold_matrix(Module *m, Id id)
{
    const Inst *inst = inst_at(m, id);
    if (!operands_are_constant(m, inst) || has_trait(m, inst->type, TRAIT_UNCOPYABLE))
        return 0;
    if (inst->op == SpvOpMatrixTimesScalar)
        return scale(m, inst);
    Matrix left, right, product;
    if (!read_matrix(m, inst->args[0], &left))
        return 0;
    Matrix rows = inst->op == SpvOpVectorTimesMatrix ? left : transposed(&left);
    if (inst->op == SpvOpTranspose)
        return make_constant(m, inst->type, &rows);
    if (!read_matrix(m, inst->args[1], &right))
        return 0;
    if (inst->op == SpvOpOuterProduct)
        right = transposed(&right);
    if (!dot_all(m, &rows, &right, &product))
        return 0;
    if (inst->op == SpvOpVectorTimesMatrix)
        product = transposed(&product);
    return make_constant(m, inst->type, &product);
}
