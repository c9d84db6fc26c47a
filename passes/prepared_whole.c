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

/* The passes that no value can give new work. What one leaves for ccp, the walk mostly finds. */
static PassSet find_done(Module *m)
{
    uint32_t functions = 0;
    FOR_FUNCTIONS (function, m)
        functions++;
    PassSet done = functions == 1 ? PASS_SET(PASS_INLINE) | PASS_SET(PASS_CCP) : 0;
    if (has_own_memory(m))
        return done;
    m->features &= ~(FEATURE_PRIVATE_VARIABLES | FEATURE_LOCAL_AGGREGATES);
    return done | PROMOTING;
}

/* Or the writer would pass over them for each variant. */
static void remove_unused_names(Module *m)
{
    FOR_RING (id, m, SECTION_DEBUG)
        if (op_of(m, id) == SpvOpName && !is_present(m, m->insts[id].args[0]))
            inst_remove(m, id);
}

static Carried clone_carried(Carried carried, Arena *arena)
{
    size_t size = value_table_bytes(carried.values.id_limit);
    if (carried.values.slots)
        carried.values.slots = memcpy(arena_alloc(arena, size), carried.values.slots, size);
    return carried;
}

void prepare_whole(Module *m, const Plan *plan, FunctionCache *cache, Arena *home,
                   const char **running)
{
    *plan->carried = pipeline_fresh_start(m);
    Plan first = *plan;
    first.stage = FIRST_STAGE;
    first.strips_debug = false;
    uint32_t index = whole_module_index(m);
    /* What the cache may keep has to outlast the job. */
    arena_reset(home);
    m->debug_arena = cache ? home : m->arena;
    pipeline_run(m, &first, running);
    m->debug_arena = m->arena;
    *running = "specialization";
    FOR_FUNCTIONS (function, m)
        unsettle_open_values(m, function);
    remove_unused_names(m);
    m->interned = (InternTable){0};
    plan->carried->done = find_done(m);
    if (!cache)
        return;
    PreparedFunction *prepared = ARENA_ARRAY(home, PreparedFunction, 1);
    *prepared = (PreparedFunction){.carried = clone_carried(*plan->carried, home)};
    module_clone(&prepared->m, m, home, m->temp);
    if (has_debug_info(m))
        module_clone_debug_info(&prepared->m, m);
    function_cache_offer(cache, index, prepared, home);
}

Carried resume_whole(const PreparedFunction *prepared, Arena *arena)
{
    return clone_carried(prepared->carried, arena);
}
