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

VariantSurvey variant_survey(const Module *source)
{
    Id entry = sole_entry_function(source);
    return (VariantSurvey){.has_one_entry_point = entry,
                           .has_spec_constants = has_spec_constants(source),
                           .has_optional_functions = has_optional_functions(source, entry),
                           .has_unroll_marks = source->features & FEATURE_UNROLL_MARKS,
                           .restricted = frozen_values_find_uses(source)};
}

VariantWay variant_way(const VariantSurvey *survey, const Plan *plan)
{
    VariantWay way = {.prunes = !plan->chosen_count && !(plan->skipped & PRUNING), .copies = true};
    /* The list for size has its own choice of what to inline. */
    if (!way.prunes || (plan->skipped & JOINING) || plan->for_size || !survey->has_one_entry_point)
        return way;
    /* A driver's list is tuned to leave the code in the shape that it came in, and to unroll within
     * a budget that follows the size of the live code. */
    way.copies = survey->has_optional_functions || (plan->for_driver && survey->has_unroll_marks);
    way.has_two_stages = plan->may_link && !plan->for_driver && survey->has_spec_constants;
    return way;
}
