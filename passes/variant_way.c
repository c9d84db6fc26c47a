#include "passes/variant_way.h"

#include "ir/constants.h"
#include "passes/open_values.h"
#include "passes/prepared_function.h"

#define PRUNING                                                                                    \
    (PASS_SET(PASS_FOLD_SPEC_CONSTANTS) | PASS_SET(PASS_DEAD_BRANCHES) | PASS_SET(PASS_CFG_CLEANUP))
/* These clear away what by_value.h leaves, and functions that are not called. */
#define JOINING (PASS_SET(PASS_INLINE) | PASS_SET(PASS_FORWARD_STORES) | PASS_SET(PASS_DEAD_CODE))

/* 0 unless there is exactly one. */
static Id sole_entry_function(const Module *m)
{
    Id function = 0;
    uint32_t count = 0;
    FOR_RING (id, m, SECTION_ENTRIES) {
        if (op_of(m, id) == SpvOpEntryPoint) {
            function = m->insts[id].args[1];
            count++;
        }
    }
    return count == 1 ? function : 0;
}

static bool has_spec_constants(const Module *m)
{
    return module_may_have(m, SpvOpSpecConstant) || module_may_have(m, SpvOpSpecConstantTrue) ||
           module_may_have(m, SpvOpSpecConstantFalse);
}

/* Whether values may spare a variant enough functions to pay for copying the rest. */
static bool has_optional_functions(const Module *m, Id entry)
{
    uint32_t all = 0, large = 0;
    FOR_FUNCTIONS (function, m) {
        all += function->end - function->id;
        if (function->id != entry && is_prepared_alone(function))
            large += function->end - function->id;
    }
    if (large <= all / 4)
        return false;
    FOR_FUNCTIONS (function, m)
        for (uint32_t b = 0; b < function->cfg->count; b++)
            if (branches_on_a_constant(m, &function->cfg->blocks[b]))
                return true;
    return false;
}

VariantWay variant_way(const Module *source, const Plan *plan)
{
    bool prunes = !plan->chosen_count && !(plan->skipped & PRUNING);
    Id entry = sole_entry_function(source);
    /* The list for size has its own choice of what to inline. */
    if (!prunes || (plan->skipped & JOINING) || plan->for_size || !entry)
        return (VariantWay){.prunes = prunes, .copies = true};
    bool copies = has_optional_functions(source, entry);
    /* A driver's list is tuned to leave the code in the shape that it came in, and to unroll within
     * a budget that follows the size of the live code. */
    if (plan->for_driver)
        return (VariantWay){true, .copies = copies || (source->features & FEATURE_UNROLL_MARKS)};
    return (VariantWay){true, copies, plan->may_link && has_spec_constants(source)};
}
