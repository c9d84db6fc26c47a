/* Puts OpUndef in each operand that names one value. The case may then have no right answer. */
#include "tools/reduce/common/uses.h"

static void visit(Search *search, Id value)
{
    if (op_of(search->m, value) != SpvOpUndef)
        search_add(search, value, 0);
}

static void find(Search *search)
{
    uses_search_operands(search, visit);
}

static bool apply(Module *m, Opportunity opportunity)
{
    Id value = opportunity.subject;
    return uses_replace(m, value, intern_undef(m, type_of(m, value)));
}

const Finder finder_operand_to_undef = {
    .name = "operand-to-undef",
    .summary = "use an undefined value in place of another",
    .find = find,
    .apply = apply,
    .finish = uses_finish_replacing,
};
