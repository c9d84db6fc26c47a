#include "passes/variant_link.h"

#include "passes/pipeline.h"
#include "passes/wanted.h"

static const PreparedFunction *find_or_prepare(const Linker *linker, Preparer *preparer,
                                               Arena *arena, Id function)
{
    FunctionCache *cache = linker->cache;
    uint32_t index = preparer->source->position[function];
    const PreparedFunction *found = cache ? function_cache_find(cache, index) : NULL;
    if (found)
        return found;
    if (!preparer->ids)
        preparer->ids = ARENA_ZEROED(arena, Id, preparer->source->count);
    /* The one before has been copied by now. */
    arena_reset(linker->home);
    found = prepare_function(preparer, function, linker->home);
    if (cache)
        function_cache_offer(cache, index, found, linker->home);
    return found;
}

/* Finds the variant's id for each global and function that `part` will meet. */
static void import(Copy *copy, Copy *part, const List *imports)
{
    Module *m = copy->m;
    const Module *source = part->source;
    for (uint32_t i = 0; i < imports->count; i += 2)
        part->ids[imports->items[i]] = resolve(m, copy_id(copy, imports->items[i + 1]));
    FOR_RING (id, source, SECTION_GLOBALS) {
        const Inst *inst = inst_at(source, id);
        uint32_t *args = ARENA_ARRAY(m->temp, uint32_t, inst->count);
        memcpy(args, inst->args, inst->count * sizeof *args);
        FOR_ID_ARGS (arg, inst)
            args[arg - inst->args] = part->ids[*arg];
        part->ids[id] = intern(m, inst->op, part->ids[inst->type], (Args){args, inst->count});
    }
}

static void link_function(Copy *copy, const PreparedFunction *prepared, Wanted *wanted)
{
    Module *m = copy->m;
    const Module *source = &prepared->m;
    ArenaMark mark = m->temp->top;
    Copy part = {.m = m, .source = source, .ids = ARENA_ZEROED(m->temp, Id, source->count)};
    import(copy, &part, &prepared->imports);
    fold_known_branches(m, copy_packed(&part, &prepared->packed));
    for (uint32_t c = 0; c < prepared->calls.count; c++)
        if (is_present(m, part.ids[prepared->calls.items[c]]))
            FOR_ID_ARGS (arg, inst_at(source, prepared->calls.items[c]))
                want(wanted, source->source_ids[*arg]);
    /* What is inlined loses its names and numbers anyway. */
    if (m->function_count == 1 ||
        (source->insts[source->functions->id].args[0] & SpvFunctionControlDontInlineMask))
        copy_adopt(copy, &part);
    arena_release(m->temp, mark);
}

void variant_link(Linker *linker, Copy *copy, const Plan *plan)
{
    Module *m = copy->m;
    Plan part_plan = *plan;
    part_plan.skipped = ~pipeline_trace_step(plan, FUNCTION_PASSES);
    part_plan.stage = FIRST_STAGE;
    part_plan.strips_debug = false;
    part_plan.trace = NULL;
    if (FUNCTION_PASSES & part_plan.skipped)
        linker->cache = NULL;
    Preparer preparer = {copy->source, &part_plan, linker->draft, m->temp, NULL, linker->running};

    intern_globals(&(Job){.m = m, .active = INTERNING & ~plan->skipped});
    Wanted wanted = want_entry_points(copy);
    Carried *carried = plan->carried;
    *carried = (Carried){.done = PROMOTING};
    for (uint32_t i = 0; i < wanted.functions.count; i++) {
        const PreparedFunction *prepared =
            find_or_prepare(linker, &preparer, m->arena, wanted.functions.items[i]);
        module_spend(m, prepared->work, "preparing functions");
        link_function(copy, prepared, &wanted);
        carried->done &= prepared->carried.done;
        carried->unroll_budget += prepared->carried.unroll_budget;
    }
    copy_finish(copy);
    carried->done |= INTERNING | PASS_SET(PASS_DEAD_BRANCHES);
}
