/*
 * Puts a constant in each operand that names one value: zero for a constant, whose form is shorter,
 * and one for what is computed, since removing that has tried zero.
 */
#include "passes/fold/evaluate.h"
#include "passes/fold/scalar_math.h"
#include "tools/reduce/common/repair.h"
#include "tools/reduce/common/uses.h"

static void visit(Search *search, Id value)
{
    const Module *m = search->m;
    if (op_of(m, value) != SpvOpConstantNull && repair_type_is_plain(m, type_of(m, value)))
        search_add(search, value, 0);
}

static void find(Search *search)
{
    uses_search_operands(search, visit);
}

/* 0 unless the type is a scalar or a vector. */
static Id one(Module *m, Id type)
{
    Id scalar = type_lanes(m, type) ? type_scalar(m, type) : type;
    uint32_t width = type_width(m, scalar);
    if (!width)
        return 0;
    return constant_splat(m, type, op_of(m, scalar) == SpvOpTypeFloat ? float_bits(1, width) : 1);
}

static bool apply(Module *m, Opportunity opportunity)
{
    Id value = opportunity.subject;
    Id constant = is_global(m, value) ? 0 : one(m, type_of(m, value));
    if (!constant)
        constant = intern(m, SpvOpConstantNull, type_of(m, value), NO_ARGS);
    return uses_replace(m, value, constant);
}

const Finder finder_operand_to_constant = {
    .name = "operand-to-constant",
    .summary = "use zero or one in place of a value",
    .find = find,
    .apply = apply,
    .finish = uses_finish_replacing,
};
