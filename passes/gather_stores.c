#include "passes/gather_stores.h"

#include "passes/debug_stores.h"
#include "passes/fold/evaluate.h"
#include "passes/path.h"

/* Accesses that follow each other in one block. */
typedef struct Run {
    Module *m;
    const Id *next;
    const Id *end;
    Id label;
    Path part; /* to be filled next */
} Run;

static bool next_store_fills_part(const Run *run)
{
    const Module *m = run->m;
    Path stored;
    return path_of_pointer(m, operand(m, *run->next, 0), &stored) &&
           paths_equal(&stored, &run->part);
}

/* Moves past the stores that fill the part, if they come in the order of its members. The length
 * of a path bounds the recursion, here and below. */
static bool skip_stores(Run *run, Id type)
{
    const Module *m = run->m;
    if (run->next == run->end || op_of(m, *run->next) != SpvOpStore ||
        m->insts[*run->next].owner != run->label)
        return false;
    if (next_store_fills_part(run))
        return !has_trait(m, operand(m, *run->next++, 1), TRAIT_OTHER);
    uint32_t count = type_member_count(m, type);
    for (uint32_t i = 0; i < count; i++) {
        if (i == MAX_OPERANDS || !path_push(&run->part, i) ||
            !skip_stores(run, type_member(m, type, i)))
            return false;
        run->part.count--;
    }
    return count > 0;
}

/* What those stores put in the part. */
static Id stored_value(Run *run, Id type, Id before)
{
    Module *m = run->m;
    if (next_store_fills_part(run))
        return operand(m, *run->next++, 1);
    uint32_t count = type_member_count(m, type);
    Id *members = ARENA_ARRAY(m->temp, Id, count);
    bool all_constant = true;
    for (uint32_t i = 0; i < count; i++) {
        path_push(&run->part, i);
        members[i] = stored_value(run, type_member(m, type, i), before);
        all_constant &= is_constant(m, members[i]);
        run->part.count--;
    }
    Args args = {members, count};
    Id constant = all_constant ? evaluate(m, SpvOpCompositeConstruct, type, args) : 0;
    return constant ? constant : inst_emit(m, before, SpvOpCompositeConstruct, type, args);
}

bool gather_stores(Module *m, Id variable, List *accesses)
{
    Id type = type_pointee(m, type_of(m, variable));
    const Id *end = accesses->items + accesses->count;
    uint32_t kept = 0;
    bool gathered = false;
    for (const Id *at = accesses->items; at < end; at++) {
        Run run = {m, at, end, m->insts[*at].owner, {.variable = variable}};
        Run probe = run;
        if (operand(m, *at, 0) != variable && skip_stores(&probe, type)) {
            Id last = probe.next[-1];
            inst_rewrite(m, last, SpvOpStore, ARGS(variable, stored_value(&run, type, last)));
            for (; *at != last; at++) {
                if (has_debug_info(m))
                    debug_delay_store(m, *at, last);
                inst_remove(m, *at);
            }
            gathered = true;
        }
        accesses->items[kept++] = *at;
    }
    accesses->count = kept;
    return gathered;
}
