/* The walk that walk.h describes. Invalidates the CFG if it folds a branch. */
#include "passes/walk.h"

#include "ir/operands.h"
#include "passes/control_flow.h"
#include "passes/dead_members.h"
#include "passes/fold/triggers.h"

enum { FIRST_EXTRACT_STEPS = 50000 };

/* An earlier walk has folded and filed it. Its args must be resolved. */
static inline bool is_done(const Walk *w, Id id)
{
    return w->skips_settled & w->m->settled[id];
}

/* Tells whether vector-dce may have work. */
static inline void note_parts(Walk *w, Id id)
{
    if (w->seeks_parts && may_leave_part_unused(w->m, id)) {
        w->changes |= CHANGE_PART_TAKEN;
        w->seeks_parts = false;
    }
}

/* Folds it unless that has been done, and gives what replaces it, or 0. */
static inline Id settle(Walk *w, Id id, bool may_fold)
{
    Module *m = w->m;
    if (!may_fold || m->settled[id]) {
        m->settled[id] |= w->settles;
        return 0;
    }
    Id folded = fold_value(w, id);
    m->settled[id] = w->settles & (op_of(m, id) != SpvOpCopyObject);
    return folded;
}

/* With a constant `id_count`, this has no loop and few branches. */
__attribute__((always_inline)) static inline Id visit_usual(Walk *w, Id id, uint32_t id_count)
{
    Module *m = w->m;
    const Inst *inst = inst_at(m, id);
    Id first = resolve_arg(m, inst, &inst->args[0]);
    Id last = id_count == 2 ? resolve_arg(m, inst, &inst->args[1]) : first;
    if (is_done(w, id))
        return 0;
    uint32_t sources = trigger_of(m, first)->source | trigger_of(m, last)->source;
    bool is_repeated = id_count == 2 && first == last;
    Id folded = settle(w, id, (sources & trigger_of(m, id)->wanted) | is_repeated);
    if (folded)
        return folded;
    if (id_count == 1)
        note_parts(w, id);
    return w->passes & NUMBERING ? find_twin(w, id) : 0;
}

/* Mostly without a loop. */
static inline void update_operands(Module *m, Inst *inst)
{
    if (!has_few_ids(inst) || uses_replaced(m, inst))
        resolve_args(m, inst);
}

static inline Id visit_chain(Walk *w, Id id)
{
    Module *m = w->m;
    Inst *inst = inst_at(m, id);
    update_operands(m, inst);
    if (is_done(w, id))
        return 0;
    Id folded = settle(w, id, inst->count == 1 || is_access_chain(op_of(m, inst->args[0])));
    if (folded)
        return folded;
    if (type_storage(m, inst->type) == SpvStorageClassFunction) {
        list_push(m->temp, &w->local_chains, id);
        m->settled[id] = false; /* so that each walk lists it */
    }
    /* Memory is tracked by pointer, so equal pointers must be found to be so. */
    return w->passes & (NUMBERING | PASS_SET(PASS_FORWARD_STORES)) ? find_twin(w, id) : 0;
}

static Id visit_value(Walk *w, Id id, OpKind effect)
{
    Id folded = settle(w, id, true);
    if (folded)
        return folded;
    note_parts(w, id);
    bool may_change = effect == KIND_TEXTURE && (w->m->features & FEATURE_IMAGE_WRITES);
    return (w->passes & NUMBERING) && !may_change ? find_twin(w, id) : 0;
}

static Id visit_phi(Walk *w, Id id)
{
    Id value = w->passes & (EVALUATING | PASS_SET(PASS_DEAD_BRANCHES)) ? fold_phi(w, id) : 0;
    return value || !walk_runs(w, PASS_REDUNDANCY) ? value : find_twin(w, id);
}

static inline Id visit_other(Walk *w, Id id)
{
    Module *m = w->m;
    resolve_args(m, inst_at(m, id));
    if (is_done(w, id))
        return 0;
    OpKind effect = effect_of(m, id);
    if (effect == KIND_PURE || effect == KIND_TEXTURE)
        return visit_value(w, id, effect);
    if (op_of(m, id) == SpvOpPhi)
        return visit_phi(w, id);
    if (op_of(m, id) == SpvOpUndef)
        return w->passes & PROPAGATING ? intern_undef(m, type_of(m, id)) : 0;
    visit_effect(w, effect);
    return 0;
}

static inline Id visit(Walk *w, Id id)
{
    Module *m = w->m;
    switch ((Form)trigger_of(m, id)->form) {
    case FORM_ONE_ID:
        return visit_usual(w, id, 1);
    case FORM_TWO_IDS:
        return visit_usual(w, id, 2);
    case FORM_CHAIN:
        return visit_chain(w, id);
    case FORM_LOAD: {
        update_operands(m, inst_at(m, id));
        Id known = visit_load(w, id);
        w->loads_aggregates |= !known & type_is_aggregate(m, type_of(m, id));
        return known;
    }
    case FORM_STORE:
        update_operands(m, inst_at(m, id));
        visit_store(w, id);
        return 0;
    case FORM_LABELS:
        return 0;
    default:
        return visit_other(w, id);
    }
}

static void replace(Walk *w, Id id, Id replacement)
{
    if (replacement) {
        inst_replace(w->m, id, replacement);
        w->changes |= CHANGE_SIMPLIFIED;
    }
}

static void visit_block(Walk *w)
{
    Module *m = w->m;
    Id label = w->cfg->blocks[w->block].label;
    w->progress[w->block].entered = w->clock.now;
    if (w->passes == PASS_SET(PASS_DEAD_BRANCHES)) {
        FOR_PHIS (id, m, label)
            replace(w, id, fold_phi(w, id));
    } else {
        FOR_RING (id, m, label) {
            w->met[id] = true;
            replace(w, id, visit(w, id));
        }
    }
    visit_terminator(w, terminator_of(m, label));
}

/* What comes round a loop is only known after it. */
static void revisit_loop_phis(Walk *w)
{
    for (w->block = w->cfg->count; w->block-- > 0;) {
        if (!is_loop_header(&w->cfg->blocks[w->block]) || !w->progress[w->block].live)
            continue;
        FOR_PHIS (id, w->m, w->cfg->blocks[w->block].label) {
            Id value = fold_phi(w, id);
            replace(w, id, value);
            w->changes |= value ? CHANGE_RESHAPED : 0;
        }
    }
}

static void walk_function(Walk *w, Function *function)
{
    Module *m = w->m;
    w->function = function;
    w->cfg = w->values.slots ? cfg_with_dominators(m, function) : cfg_of(m, function);
    w->progress = ARENA_ZEROED(m->temp, BlockProgress, w->cfg->count);
    w->progress[0].live = true;
    for (w->block = 0; w->block < w->cfg->count; w->block++)
        if (w->progress[w->block].live)
            visit_block(w);
    if (w->cfg->loop_count && (w->passes & PROPAGATING))
        revisit_loop_phis(w);
    if (!function->cfg_current)
        settle_edges(m, function);
}

void fold_known_branches(Module *m, Function *function)
{
    walk_function(&(Walk){.m = m, .passes = PASS_SET(PASS_DEAD_BRANCHES)}, function);
}

/* Whether some local now has nothing but constant first indices, and so may be split or promoted.
 */
static bool has_constant_indices(Module *m, const List *chains)
{
    const uint32_t varies = UINT32_MAX; /* in the scratch table, which the walk is done with */
    for (uint32_t i = 0; i < chains->count; i++) {
        const Inst *chain = inst_at(m, chains->items[i]);
        if (is_present(m, chains->items[i]) && chain->count > 1 && !is_constant(m, chain->args[1]))
            m->scratch[chain->args[0]] = varies;
    }
    for (uint32_t i = 0; i < chains->count; i++) {
        const Inst *chain = inst_at(m, chains->items[i]);
        if (is_present(m, chains->items[i]) && m->scratch[chain->args[0]] != varies)
            return true;
    }
    return false;
}

void simplify(Job *job)
{
    Module *m = job->m;
    Walk w = {.m = m,
              .passes = job->active,
              .for_driver = job->for_driver,
              .settles = job->in_default_pipeline,
              .seeks_parts = !pass_set_has(job->done, PASS_VECTOR_DCE),
              .extract_steps = FIRST_EXTRACT_STEPS};
    bool visits_values = w.passes != PASS_SET(PASS_DEAD_BRANCHES);
    if (visits_values) {
        w.clock.variable_written = ARENA_ZEROED(m->temp, uint32_t, m->count);
        value_table_start(&w, job);
    }
    FOR_FUNCTIONS (function, m)
        walk_function(&w, function);
    job->changes |=
        w.changes | (has_constant_indices(m, &w.local_chains) ? CHANGE_CONSTANT_INDEX : 0);
    if (visits_values && w.settles) {
        job->values = w.values;
        job->loads_no_aggregates = !w.loads_aggregates;
    }
}
