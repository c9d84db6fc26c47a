/*
 * Puts an earlier value in each operand that names a later one. Of the many that dominate it, only
 * the promising are tried: its own operands, which cuts a link out of a chain, and the last value
 * of its type, which makes one chain of two.
 */
#include "tools/reduce/common/repair.h"
#include "tools/reduce/common/uses.h"

static bool comes_before(const Module *m, Id earlier, Id value)
{
    if (!earlier || type_of(m, earlier) != type_of(m, value) || op_of(m, earlier) == SpvOpFunction)
        return false;
    /* A constant in a computed operand's place could be a negative index. */
    if (is_global(m, value) || is_global(m, earlier))
        return is_global(m, value) && is_global(m, earlier);
    Id function = function_around(m, value);
    if (!is_in_block(m, earlier))
        return m->insts[earlier].owner == function;
    if (function_around(m, earlier) != function)
        return false;
    /* Within a block, records stand in the order in which they were read. */
    return m->insts[earlier].owner == m->insts[value].owner
               ? earlier < value
               : dominates(function_of(m, function)->cfg, block_of(m, earlier), block_of(m, value));
}

/* The scratch entry of a type is the last value that had it. */
static void visit(Search *search, Id value)
{
    const Module *m = search->m;
    if (!repair_type_is_plain(m, type_of(m, value)))
        return;
    Id last = m->scratch[type_of(m, value)];
    FOR_ID_ARGS (arg, inst_at(m, value))
        if (*arg != last && comes_before(m, *arg, value))
            search_add(search, value, *arg);
    if (comes_before(m, last, value))
        search_add(search, value, last);
    m->scratch[type_of(m, value)] = value;
}

static void find(Search *search)
{
    uses_search_operands(search, visit);
}

static bool apply(Module *m, Opportunity opportunity)
{
    return uses_replace(m, opportunity.subject, opportunity.detail);
}

const Finder finder_operand_to_dominating_id = {
    .name = "operand-to-dominating-id",
    .summary = "use an earlier value in place of a later one",
    .find = find,
    .apply = apply,
    .finish = uses_finish_replacing,
};
