#include "passes/prepared_whole.h"

#include "ir/clone.h"
#include "passes/open_values.h"
#include "passes/pipeline.h"

static bool has_own_memory(const Module *m)
{
    FOR_RING (id, m, SECTION_GLOBALS)
        if (type_storage(m, id) == SpvStorageClassFunction ||
            type_storage(m, id) == SpvStorageClassPrivate)
            return true;
    return false;
}

/* The passes that no value can give new work. */
static PassSet find_done(Module *m)
{
    uint32_t functions = 0;
    FOR_FUNCTIONS (function, m)
        functions++;
    PassSet done = functions == 1 ? PASS_SET(PASS_INLINE) : 0;
    if (has_own_memory(m))
        return done;
    m->features &= ~(FEATURE_PRIVATE_VARIABLES | FEATURE_LOCAL_AGGREGATES);
    return done | PROMOTING;
}

void prepare_whole(Module *m, Plan *plan, FunctionCache *cache, Arena *home, const char **running)
{
    plan->unroll_budget = ARENA_ARRAY(m->arena, uint32_t, 1);
    *plan->unroll_budget = m->read_count + UNROLL_ALLOWANCE;
    Plan first = *plan;
    first.strips_debug = false;
    uint32_t index = m->function_count;
    pipeline_run(m, &first, running);
    *running = "specialization";
    FOR_FUNCTIONS (function, m)
        unsettle_open_values(m, function);
    m->interned = (InternTable){0};
    plan->done = find_done(m);
    if (!cache)
        return;
    arena_reset(home);
    PreparedFunction *prepared = ARENA_ARRAY(home, PreparedFunction, 1);
    *prepared = (PreparedFunction){.done = plan->done, .unroll_budget = *plan->unroll_budget};
    module_clone(&prepared->m, m, home, m->temp);
    function_cache_offer(cache, index, prepared, home);
}

void resume_whole(const PreparedFunction *prepared, Module *m, Plan *plan)
{
    plan->done = prepared->done;
    plan->unroll_budget = ARENA_ARRAY(m->arena, uint32_t, 1);
    *plan->unroll_budget = prepared->unroll_budget;
}
