/*
 * Puts a constant in each operand that names one value: zero for a constant, whose form is shorter,
 * and one for what is computed, since removing that has tried zero.
 */
#include "reduce/repair.h"
#include "reduce/uses.h"

static void visit(Search *search, Id value)
{
    const Module *m = search->m;
    if (op_of(m, value) != SpvOpConstantNull && repair_type_is_plain(m, type_of(m, value)))
        search_add(search, value, 0, 0);
}

static void find(Search *search)
{
    uses_search_operands(search, visit);
}

static uint64_t bits_of_one(const Module *m, Id type)
{
    if (op_of(m, type) != SpvOpTypeFloat)
        return 1;
    uint32_t width = type_width(m, type);
    return width == 16 ? 0x3c00 : width == 32 ? 0x3f800000 : 0x3ff0000000000000;
}

/* 0 unless the type is a scalar or a vector. */
static Id one(Module *m, Id type)
{
    if (type_width(m, type))
        return constant_scalar(m, type, bits_of_one(m, type) & width_mask(type_width(m, type)));
    Id lane = type_lanes(m, type) ? one(m, type_scalar(m, type)) : 0;
    Id lanes[MAX_LANES] = {lane, lane, lane, lane};
    return lane ? intern(m, SpvOpConstantComposite, type, (Args){lanes, type_lanes(m, type)}) : 0;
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
