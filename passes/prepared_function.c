#include "passes/prepared_function.h"

#include "ir/copy.h"
#include "passes/by_value.h"
#include "passes/call_graph.h"
#include "passes/open_values.h"
#include "passes/pipeline.h"
#include "passes/variables.h"

/* The module in which the passes run: the function, its small callees, and a stub for each other.
 */
typedef struct Draft {
    Module m;
    Copy copy;
    bool is_entry_point;
    List wanted; /* pairs of a source function and whether a constant may rule it out */
    List calls;
    bool *is_stub; /* indexed like its functions */
    bool has_stubs;
    bool may_alias;
    bool has_variables; /* that inlining or a value may yet let become values */
} Draft;

static void want(Draft *d, Id function, bool is_optional)
{
    list_push(d->m.arena, &d->wanted, function);
    list_push(d->m.arena, &d->wanted, is_optional);
}

static void add_function(Draft *d, const Function *function, bool is_optional)
{
    const Module *source = d->copy.source;
    copy_whole_function(&d->copy, function);
    for (uint32_t b = 0; b < function->cfg->count; b++) {
        const Block *block = &function->cfg->blocks[b];
        FOR_RING (id, source, block->label) {
            if (!names_a_function(source, id))
                continue;
            list_push(d->m.arena, &d->calls, d->copy.ids[id]);
            FOR_ID_ARGS (arg, inst_at(source, id))
                if (op_of(source, *arg) == SpvOpFunction)
                    want(d, *arg, is_optional);
        }
        is_optional |= branches_on_a_constant(source, block);
    }
}

static void add_stub(Draft *d, const Function *function)
{
    Function *stub = copy_function(&d->copy, function);
    inst_emit(&d->m, block_create(&d->m, stub), SpvOpUnreachable, 0, NO_ARGS);
    d->is_stub[stub - d->m.functions] = d->has_stubs = true;
}

static void add_functions(Draft *d, Id first)
{
    const Module *source = d->copy.source;
    want(d, first, !d->is_entry_point);
    for (uint32_t i = 0; i < d->wanted.count; i += 2) {
        const Function *function = function_of(source, d->wanted.items[i]);
        bool is_optional = d->wanted.items[i + 1];
        if (op_of(&d->m, d->copy.ids[function->id]) == SpvOpFunction)
            continue;
        if (i > 0 && is_optional && is_prepared_alone(function))
            add_stub(d, function);
        else
            add_function(d, function, is_optional);
    }
}

static Id find_entry_point(const Module *m)
{
    FOR_RING (id, m, SECTION_ENTRIES)
        if (op_of(m, id) == SpvOpEntryPoint)
            return id;
    return 0;
}

static void fill_draft(Draft *d, Id function)
{
    Module *m = &d->m;
    const Inst *entry = inst_at(d->copy.source, find_entry_point(d->copy.source));
    d->is_entry_point = entry->args[1] == function;
    d->is_stub = ARENA_ZEROED(m->arena, bool, d->copy.source->function_count);
    add_functions(d, function);
    copy_mentioned_globals(&d->copy);
    copy_note_origins(&d->copy, NULL);
    /* Passes start from the entry points. */
    Id root = inst_emit(m, SECTION_ENTRIES, SpvOpEntryPoint, 0,
                        ARGS(entry->args[0], m->functions[0].id, 0));
    m->insts[root].id_end = 2;
    m->insts[root].holes = 1;
}

/* Cuts the ties that variables make between the function, its callers and the stubs. */
static void separate(Draft *d)
{
    Module *m = &d->m;
    module_clear_scratch(m);
    for (uint32_t i = 0; i < d->calls.count; i++) {
        Id call = d->calls.items[i];
        if (op_of(m, call) != SpvOpFunctionCall || op_of(m, operand(m, call, 0)) != SpvOpFunction)
            continue;
        d->may_alias |= arguments_may_alias(m, call);
        if (d->is_stub[m->position[operand(m, call, 0)]])
            pass_by_value(m, call);
    }
    FOR_FUNCTIONS (function, m)
        if (d->is_stub[function - m->functions])
            m->insts[function->id].args[0] |= SpvFunctionControlDontInlineMask;
    if (!d->is_entry_point)
        d->has_variables = !receive_by_value(m, m->functions);
}

/* Gives what is left of the budget for unrolling. */
static uint32_t simplify_draft(const Preparer *preparer, Draft *d)
{
    Module *m = &d->m;
    Plan plan = *preparer->plan;
    Carried carried = {INTERNING,
                       .unroll_budget = m->read_count + (d->is_entry_point ? UNROLL_ALLOWANCE : 0)};
    plan.caller_removes_dead_code = true;
    plan.carried = &carried;
    intern_globals(&(Job){.m = m, .active = INTERNING & ~plan.skipped});
    /* Code that is not in the draft may use a Private variable too. */
    if (!d->is_entry_point || d->has_stubs)
        plan.skipped |= PASS_SET(PASS_PRIVATE_TO_LOCAL);
    separate(d);
    pipeline_run(m, &plan, preparer->running);
    *preparer->running = "specialization";
    remove_dead_values(m, m->functions);
    return carried.unroll_budget;
}

/* Whether a global may stand for memory that a variant can turn into values. */
static bool may_be_promoted(const Module *m, Id id)
{
    if (op_of(m, id) == SpvOpTypeArray)
        return is_specializable(m, operand(m, id, 1));
    return op_of(m, id) == SpvOpVariable && variable_storage(m, id) == SpvStorageClassPrivate;
}

static Id origin_of(const Module *draft, Id id)
{
    return id < draft->read_count ? draft->source_ids[id] : 0;
}

/* Of the globals that the function uses, only those that the passes made need a copy. */
static void keep_globals(Draft *d, Copy *copy, PreparedFunction *prepared)
{
    Module *draft = &d->m;
    Module *m = copy->m;
    for (Id id = draft->insts[SECTION_GLOBALS].prev; id != SECTION_GLOBALS;
         id = draft->insts[id].prev) {
        d->has_variables |= may_be_promoted(draft, id);
        if (copy->ids[id] && !origin_of(draft, id))
            ring_link(m, SECTION_GLOBALS, m->insts[SECTION_GLOBALS].next,
                      copy_instruction(copy, id, 0));
    }
    copy_note_origins(copy, draft->source_ids);
    for (Id id = FIRST_INSTRUCTION; id < m->count; id++) {
        if (names_a_function(m, id))
            list_push(m->arena, &prepared->calls, id);
        if (op_of(m, id) != SpvOpNop && op_of(m, id) != SpvOpFunction)
            continue;
        if (!m->source_ids[id])
            module_reject(m, id, OUT_OF_REACH);
        list_push(m->arena, &prepared->imports, id);
        list_push(m->arena, &prepared->imports, m->source_ids[id]);
    }
}

/* Copies what is left of the function to where it can stay. */
static void keep(Draft *d, PreparedFunction *prepared, Arena *home)
{
    Module *draft = &d->m;
    Module *m = &prepared->m;
    unsettle_open_values(draft, draft->functions);
    module_init(m, home, draft->temp, draft->count, draft->lines != NULL);
    Copy copy = copy_start_empty(m, draft, ARENA_ZEROED(draft->temp, Id, draft->count), 1);
    copy_whole_function(&copy, draft->functions);
    keep_globals(d, &copy, prepared);
    prepared->packed = module_pack(m);
    for (uint32_t i = 1; i < draft->function_count; i++) {
        if (!copy.ids[draft->functions[i].id])
            continue;
        if (d->may_alias)
            failure_raise(home->failure, REASON_TOO_LARGE, "a call's pointers may alias");
        d->has_variables |= !d->is_stub[i];
    }
    prepared->carried.done = d->has_variables ? 0 : PROMOTING;
}

PreparedFunction *prepare_function(const Preparer *preparer, Id function, Arena *home)
{
    const Module *source = preparer->source;
    ArenaMark mark = preparer->temp->top;
    arena_reset(preparer->draft);
    Draft d = {0};
    module_init(&d.m, preparer->draft, preparer->temp, source->count, source->lines != NULL);
    d.copy = copy_start_empty(&d.m, source, preparer->ids, source->function_count);
    int64_t allowed = *d.m.work_left;
    fill_draft(&d, function);

    PreparedFunction *prepared = ARENA_ZEROED(home, PreparedFunction, 1);
    prepared->carried.unroll_budget = simplify_draft(preparer, &d);
    keep(&d, prepared, home);
    prepared->work = allowed - *d.m.work_left + (uint64_t)d.m.count * WORK_PER_INSTRUCTION;

    for (uint32_t i = 0; i < d.copy.sources.count; i++)
        preparer->ids[d.copy.sources.items[i]] = 0;
    arena_release(preparer->temp, mark);
    return prepared;
}
