/*
 * demote-phis: turns phis back into variables in the two places where a driver does worse with a
 * phi. Keeps the CFG. Mesa makes a variable of each phi, which only the edges into its block set,
 * and only then reshapes the control flow:
 *
 * - If a loop continues from several places, its continue construct moves to the top, under a flag.
 *   Each phi of the header then costs a second register and a select on every trip.
 * - A switch becomes a row of tests, which seems to have a path through no case. On it a phi of the
 *   merge block keeps its value from the last trip of each loop around, and so stays in a register.
 */
#include "passes/control_flow.h"
#include "passes/variables.h"

typedef struct Loop {
    Module *m;
    Function *function;
    const Cfg *cfg;
    const Block *header;
    const Block *target; /* the continue target */
    Id latch;
    Id after_phis; /* the first other instruction of the continue target */
} Loop;

static Id variable_for(Module *m, Function *function, Id phi)
{
    Id variable = variable_create(m, function, type_of(m, phi), 0);
    decorations_copy(m, phi, variable, TRAIT_RELAXED);
    return variable;
}

/* Whether `value` comes back from the variable for `phi` with all its precision. */
static bool keeps_precision(const Module *m, Id phi, Id value)
{
    return !has_trait(m, phi, TRAIT_RELAXED) || has_trait(m, value, TRAIT_RELAXED);
}

static void store_at_end(Module *m, Id label, Id variable, Id value)
{
    inst_emit(m, block_end(m, label), SpvOpStore, 0, ARGS(variable, value));
}

static bool is_in_continue_construct(const Loop *loop, Id id)
{
    return is_in_block(loop->m, id) && block_of(loop->m, id) >= loop->header->continue_target;
}

/* Stores what `phi` takes from the back edge as early as it is known. The scratch table gets the
 * load that stands for `phi` in the continue construct, if the variable still holds it there. */
static void store_next_value(const Loop *loop, Id phi, Id variable)
{
    Module *m = loop->m;
    Id next = phi_value_from(m, phi, loop->latch);
    if (op_of(m, next) == SpvOpPhi && m->insts[next].owner == loop->target->label &&
        keeps_precision(m, phi, next)) {
        phi_to_load(m, next, variable);
        ring_unlink(m, next);
        ring_insert_before(m, loop->after_phis, next);
    } else if (is_in_continue_construct(loop, next)) {
        m->scratch[phi] =
            inst_emit(m, loop->after_phis, SpvOpLoad, type_of(m, phi), ARGS(variable));
        decorations_copy(m, phi, m->scratch[phi], TRAIT_RELAXED | TRAIT_NON_UNIFORM);
        store_at_end(m, loop->latch, variable, next);
    } else {
        for (uint32_t i = 0; i < loop->target->pred_count; i++)
            store_at_end(m, loop->cfg->blocks[loop->target->preds[i]].label, variable, next);
    }
}

static void demote_header_phi(const Loop *loop, Id phi)
{
    Module *m = loop->m;
    Id variable = variable_for(m, loop->function, phi);
    for (uint32_t i = 0; i < m->insts[phi].count; i += 2)
        if (operand(m, phi, i + 1) != loop->latch)
            store_at_end(m, operand(m, phi, i + 1), variable, operand(m, phi, i));
    store_next_value(loop, phi, variable);
    inst_rewrite(m, phi, SpvOpLoad, ARGS(variable));
}

static void use_loads_in_continue_construct(const Loop *loop)
{
    Module *m = loop->m;
    for (uint32_t b = loop->header->continue_target; b < loop->header->merge; b++) {
        FOR_RING (id, m, loop->cfg->blocks[b].label) {
            module_spend(m, 1 + m->insts[id].id_end, "nested loops");
            if (op_of(m, id) != SpvOpPhi)
                FOR_ID_ARGS (arg, inst_at(m, id))
                    if (m->scratch[resolve_arg(m, inst_at(m, id), arg)])
                        *arg = m->scratch[*arg];
        }
    }
}

/* None if one of them cannot be demoted. `edges` bounds the stores that each will need. */
static List phis_to_demote(Module *m, Id label, uint32_t edges)
{
    List phis = {0};
    FOR_PHIS (phi, m, label) {
        if (!variable_can_hold(m, type_of(m, phi)))
            return (List){0};
        list_push(m->temp, &phis, phi);
    }
    return (uint64_t)phis.count * (edges + 4) <= growth_budget(m) ? phis : (List){0};
}

static void demote_loop(Module *m, Function *function, uint32_t h)
{
    const Cfg *cfg = function->cfg;
    const Block *header = &cfg->blocks[h];
    const Block *target = &cfg->blocks[header->continue_target];
    /* The back edge of a loop that starts at the continue target is no continue. */
    if (is_loop_header(target) || target->pred_count < 2 || latch_of(cfg, h) == NO_BLOCK)
        return;
    List phis = phis_to_demote(m, header->label, header->pred_count + target->pred_count);
    if (!phis.count)
        return;
    Loop loop = {m, function, cfg, header, target, .latch = cfg->blocks[latch_of(cfg, h)].label};
    loop.after_phis = after_phis(m, m->insts[target->label].next);
    /* Last first, for the order that ssa_rewrite.c explains. */
    while (phis.count)
        demote_header_phi(&loop, list_pop(&phis));
    use_loads_in_continue_construct(&loop);
    FOR_RING (id, m, header->label)
        m->scratch[id] = 0;
}

/* What the variable behind `phi` held before the switch in block `header`, if a case leaves it as
 * it was. ssa-rewrite has made that a copy. */
static Id value_before_switch(Module *m, Id phi, Id header)
{
    /* This one is stored last in any case. */
    Id direct = phi_value_from(m, phi, header);
    if (direct)
        return direct;
    for (uint32_t i = 0; i < m->insts[phi].count; i += 2) {
        Id value = operand(m, phi, i);
        if (op_of(m, value) == SpvOpCopyObject && m->insts[value].owner == header)
            return value;
    }
    return intern_undef(m, type_of(m, phi));
}

/* The load of `variable` at the start of case `label`. `position` remembers the latest. */
static Id load_in_case(Module *m, Id label, Id variable, Id value)
{
    if (m->insts[m->position[variable]].owner != label) {
        m->position[variable] = inst_emit(m, after_phis(m, m->insts[label].next), SpvOpLoad,
                                          type_of(m, value), ARGS(variable));
        decorations_copy(m, value, m->position[variable], TRAIT_RELAXED);
    }
    return m->position[variable];
}

/* A case that read the old value itself would keep it alive through the cases before it. */
static void use_loads_in_cases(Module *m, const Cfg *cfg, uint32_t h)
{
    Id label = 0; /* of the case, unless another falls into it */
    for (uint32_t b = h + 1; b < cfg->blocks[h].merge; b++) {
        const Block *block = &cfg->blocks[b];
        if (block->pred_count && block->preds[0] == h)
            label = block->pred_count == 1 ? block->label : 0;
        if (!label || !dominates(cfg, m->position[label], b))
            continue;
        FOR_RING (id, m, block->label) {
            module_spend(m, 1 + m->insts[id].id_end, "nested switches");
            if (block->label == label && op_of(m, id) == SpvOpPhi)
                continue;
            FOR_ID_ARGS (arg, inst_at(m, id))
                if (m->scratch[resolve_arg(m, inst_at(m, id), arg)])
                    *arg = load_in_case(m, label, m->scratch[*arg], *arg);
        }
    }
}

static void demote_switch(const Job *job, Function *function, uint32_t h)
{
    Module *m = job->m;
    const Block *header = &function->cfg->blocks[h];
    const Block *merge = &function->cfg->blocks[header->merge];
    if (is_loop_header(merge))
        return;
    /* A phi of the input stays, so that the driver meets what it would have met. */
    FOR_PHIS (phi, m, merge->label)
        if (job->in_default_pipeline && phi < m->read_count)
            return;
    List held = {0};
    for (List phis = phis_to_demote(m, merge->label, merge->pred_count + header->succ_count);
         phis.count;) {
        Id phi = list_pop(&phis);
        Id variable = variable_for(m, function, phi);
        Id before = value_before_switch(m, phi, header->label);
        store_at_end(m, header->label, variable, before);
        phi_to_load(m, phi, variable);
        if (!is_global(m, before) && keeps_precision(m, phi, before) &&
            !has_trait(m, before, TRAIT_NON_UNIFORM | TRAIT_OTHER)) {
            m->scratch[before] = variable;
            list_push(m->temp, &held, before);
        }
    }
    if (held.count)
        use_loads_in_cases(m, cfg_with_dominators(m, function), h);
    while (held.count)
        m->scratch[list_pop(&held)] = 0;
}

void demote_phis(Job *job, Function *function)
{
    Module *m = job->m;
    remove_unreachable_blocks(m, function);
    const Cfg *cfg = cfg_of(m, function);
    for (uint32_t h = 0; h < cfg->count; h++) {
        const Block *block = &cfg->blocks[h];
        if (is_loop_header(block))
            demote_loop(m, function, h);
        else if (block->merge != NO_BLOCK &&
                 op_of(m, terminator_of(m, block->label)) == SpvOpSwitch)
            demote_switch(job, function, h);
    }
}
