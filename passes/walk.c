/* The walk that walk.h describes. Invalidates the CFG if it folds a branch. */
#include "passes/walk.h"

#include "ir/operands.h"
#include "passes/combine_lanes.h"
#include "passes/control_flow.h"
#include "passes/fold/evaluate.h"
#include "passes/fold/rules.h"

enum { FIRST_EXTRACT_STEPS = 50000, MOST_REWRITES = 4 };

/* Direct3D 9 multiplies as (a == 0 ? 0 : b) * (b == 0 ? 0 : a). A driver has one instruction for
 * that, and may not see it once a comparison is folded. */
static bool guards_a_product(const Module *m, Id id)
{
    Id next = m->insts[id].next;
    return op_of(m, id) == SpvOpFOrdEqual && op_of(m, next) == SpvOpSelect &&
           operand(m, next, 0) == id;
}

/* A copy that ssa-rewrite made for demote-phis, unless the switch is about to go. */
static bool enters_a_switch(const Module *m, Id id)
{
    if (op_of(m, id) != SpvOpCopyObject)
        return false;
    Id terminator = terminator_of(m, m->insts[id].owner);
    return op_of(m, terminator) == SpvOpSwitch && !is_constant(m, operand(m, terminator, 0));
}

/* An identity needs a constant among the two operands, or the same one twice. */
static inline bool may_be_identity(const Module *m, const Inst *inst)
{
    return inst->id_end == 2 && !inst->holes &&
           (is_constant(m, inst->args[1]) || is_constant(m, inst->args[0]) ||
            inst->args[0] == inst->args[1]);
}

static inline Id apply_rules(Walk *w, Id id)
{
    Module *m = w->m;
    const Inst *inst = inst_at(m, id);
    if (w->for_driver && (guards_a_product(m, id) || enters_a_switch(m, id)))
        return 0;
    if (inst->op == SpvOpCompositeExtract)
        return w->passes & (EVALUATING | PASS_SET(PASS_INSERT_EXTRACT))
                   ? fold_extract(m, id, &w->extract_steps)
                   : 0;
    if (is_access_chain(inst->op))
        return walk_runs(w, PASS_COMBINE_CHAINS) ? fold_access_chain(m, id) : 0;
    if ((w->passes & EVALUATING) && operands_are_constant(m, inst)) {
        Id constant = evaluate(m, inst->op, inst->type, args_from(inst, 0));
        if (constant)
            return constant;
    }
    if (!(w->passes & PROPAGATING))
        return 0;
    if (inst->op == SpvOpCompositeConstruct && may_combine_lanes(m, id))
        w->changes |= CHANGE_LANES_ALIKE;
    if (inst->op == SpvOpCompositeConstruct || inst->op == SpvOpCompositeInsert ||
        inst->op == SpvOpVectorShuffle)
        return type_lanes(m, inst->type) ? fold_vector(m, id) : fold_aggregate(m, id);
    if (inst->op == SpvOpCopyObject || inst->op == SpvOpBitcast)
        return fold_copy(m, id);
    if (!walk_runs(w, PASS_SIMPLIFY))
        return 0;
    Id result = may_be_identity(m, inst) ? fold_identity(m, id) : 0;
    result = result ? result : fold_pattern(m, id);
    return result || !type_lanes(m, inst->type) ? result : fold_splats(m, id);
}

/* Kept apart, since a later walk has little to fold. */
__attribute__((noinline)) static Id fold(Walk *w, Id id)
{
    Module *m = w->m;
    for (int i = 0; i < MOST_REWRITES && !has_trait(m, id, TRAIT_NON_UNIFORM | TRAIT_OTHER); i++) {
        Id result = apply_rules(w, id);
        if (result != id)
            return result && type_of(m, result) == type_of(m, id) ? result : 0;
        resolve_args(m, inst_at(m, id));
    }
    return 0;
}

static inline Id visit_value(Walk *w, Id id, OpKind effect)
{
    Module *m = w->m;
    if (!m->settled[id]) {
        Id folded = fold(w, id);
        if (folded)
            return folded;
        m->settled[id] = w->settles & (op_of(m, id) != SpvOpCopyObject);
    }
    bool numbered = w->passes & NUMBERING;
    if (is_access_chain(op_of(m, id))) {
        if (type_storage(m, type_of(m, id)) == SpvStorageClassFunction) {
            list_push(m->temp, &w->local_chains, id);
            m->settled[id] = false; /* so that each walk lists it */
        }
        /* Memory is tracked by pointer, so equal pointers must be found to be so. */
        numbered |= walk_runs(w, PASS_FORWARD_STORES);
    } else if (effect == KIND_TEXTURE && (m->features & FEATURE_IMAGE_WRITES)) {
        return 0;
    }
    return numbered ? find_twin(w, id) : 0;
}

static Id visit_phi(Walk *w, Id id)
{
    Id value = w->passes & (EVALUATING | PASS_SET(PASS_DEAD_BRANCHES)) ? fold_phi(w, id) : 0;
    return value || !walk_runs(w, PASS_REDUNDANCY) ? value : find_twin(w, id);
}

static Id visit_other(Walk *w, Id id, OpKind effect)
{
    Module *m = w->m;
    switch (op_of(m, id)) {
    case SpvOpLoad:
        w->loads_aggregates |= type_is_aggregate(m, type_of(m, id));
        return visit_load(w, id);
    case SpvOpStore:
        visit_store(w, id);
        return 0;
    case SpvOpPhi:
        return visit_phi(w, id);
    case SpvOpUndef:
        return w->passes & PROPAGATING ? intern_undef(m, type_of(m, id)) : 0;
    default:
        visit_effect(w, effect);
        return 0;
    }
}

static inline Id visit(Walk *w, Id id)
{
    if (uses_replaced(w->m, inst_at(w->m, id))) {
        resolve_args(w->m, inst_at(w->m, id));
    } else if (w->skips_settled && w->m->settled[id]) {
        w->met[id] = true;
        return 0;
    }
    OpKind effect = effect_of(w->m, id);
    return effect == KIND_PURE || effect == KIND_TEXTURE ? visit_value(w, id, effect)
                                                         : visit_other(w, id, effect);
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
        FOR_RING (id, m, label)
            replace(w, id, visit(w, id));
    }
    visit_terminator(w, terminator_of(m, label));
}

/* What comes round a loop is only known after it. */
static void revisit_loop_phis(Walk *w)
{
    for (w->block = w->cfg->count; w->block-- > 0;)
        if (is_loop_header(&w->cfg->blocks[w->block]) && w->progress[w->block].live)
            FOR_PHIS (id, w->m, w->cfg->blocks[w->block].label)
                replace(w, id, fold_phi(w, id));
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
