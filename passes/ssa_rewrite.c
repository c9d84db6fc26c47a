/*
 * ssa-rewrite: turns Function variables into values. Keeps the CFG.
 *
 * Phis go on the iterated dominance frontier of a variable's stores, but only where a read can
 * still follow. One walk of the dominator tree then replaces each load by the value in force.
 */
#include "passes/debug_stores.h"
#include "passes/locals.h"
#include "passes/memory.h"

enum { LONGEST_SHORT_LIFE = 64 };

typedef struct BlockState {
    uint32_t frontier; /* a chain of blocks */
    uint32_t phis;     /* a chain of phis; position[] of each is its local */
    uint32_t filled;   /* operand pairs of those phis that are known */
    const Local *placed;
    const Local *stored;
    const Local *live; /* on entry; see find_short_life() */
} BlockState;

typedef struct Rewriter {
    Module *m;
    bool for_driver;
    const Cfg *cfg;
    Locals locals;
    BlockState *states;
    Chains chains;
    List undo; /* pairs of a local and the value that it had */
} Rewriter;

static void find_frontiers(Rewriter *r)
{
    const Block *blocks = r->cfg->blocks;
    for (uint32_t b = 0; b < r->cfg->count; b++) {
        for (uint32_t i = 0; blocks[b].pred_count > 1 && i < blocks[b].pred_count; i++) {
            uint32_t up = blocks[b].preds[i];
            for (; blocks[up].reachable && up != blocks[b].idom; up = blocks[up].idom) {
                uint32_t *frontier = &r->states[up].frontier;
                if (chain_starts_with(&r->chains, *frontier, b))
                    break;
                module_spend(r->m, 4, "tangled branches");
                chain_push(r->m->temp, &r->chains, frontier, b);
            }
        }
    }
}

static bool may_be_read_after(const Cfg *cfg, const Local *local, uint32_t b)
{
    if (b == local->home || !dominates(cfg, local->home, b))
        return false;
    /* An earlier read is only met again by a loop that does not pass the home block. */
    uint32_t loop = cfg->blocks[b].loop;
    return b <= local->last_read || (loop != NO_BLOCK && loop > local->home);
}

/* Marks exactly where a variable is live, unless that is more than a few blocks. This spares the
 * temporaries of a loop's body from phis where the loop goes round. */
static bool find_short_life(Rewriter *r, const Local *local)
{
    uint32_t found[LONGEST_SHORT_LIFE];
    uint32_t count = 0;
    FOR_CHAIN (b, &r->locals.blocks, local->read_blocks) {
        if (count == LONGEST_SHORT_LIFE)
            return false;
        r->states[found[count++] = b].live = local;
    }
    for (uint32_t i = 0; i < count; i++) {
        const Block *block = &r->cfg->blocks[found[i]];
        if (count + block->pred_count > LONGEST_SHORT_LIFE)
            return false;
        for (uint32_t p = 0; p < block->pred_count; p++) {
            BlockState *pred = &r->states[block->preds[p]];
            if (pred->live != local && pred->stored != local) {
                pred->live = local;
                found[count++] = block->preds[p];
            }
        }
    }
    return true;
}

static void add_phi(Rewriter *r, const Local *local, uint32_t b)
{
    Module *m = r->m;
    const Block *block = &r->cfg->blocks[b];
    module_spend(m, WORK_PER_INSTRUCTION + 2 * block->pred_count, "placing phis");
    Args blank = {ARENA_ZEROED(m->temp, uint32_t, 2 * block->pred_count), 2 * block->pred_count};
    Id phi = inst_create(m, SpvOpPhi, local->type, blank);
    ring_link(m, block->label, m->insts[block->label].next, phi);
    decorations_copy(m, local->variable, phi, TRAIT_RELAXED);
    if (has_debug_info(m))
        debug_note_phi(m, phi, local->variable);
    m->position[phi] = local - r->locals.items;
    chain_push(m->temp, &r->chains, &r->states[b].phis, phi);
}

static void place_phis(Rewriter *r, const Local *local, List *work)
{
    FOR_CHAIN (b, &r->locals.blocks, local->store_blocks) {
        r->states[b].stored = local;
        if (b != local->home)
            list_push(r->m->temp, work, b);
    }
    bool is_short = work->count && r->cfg->loop_count && find_short_life(r, local);
    while (work->count) {
        uint32_t changed = list_pop(work);
        FOR_CHAIN (b, &r->chains, r->states[changed].frontier) {
            module_spend(r->m, 1, "placing phis");
            BlockState *state = &r->states[b];
            if (state->placed == local ||
                (is_short ? state->live != local : !may_be_read_after(r->cfg, local, b)))
                continue;
            state->placed = local;
            add_phi(r, local, b);
            if (state->stored != local)
                list_push(r->m->temp, work, b);
        }
    }
}

static inline Id value_of(Rewriter *r, const Local *local)
{
    return local->value ? local->value : intern_undef(r->m, local->type);
}

static inline void set_value(Rewriter *r, Local *local, Id value)
{
    if (local->outlives_block) {
        list_push(r->m->temp, &r->undo, local - r->locals.items);
        list_push(r->m->temp, &r->undo, local->value);
    }
    local->value = value;
}

static Local *local_of_phi(const Rewriter *r, Id phi)
{
    return &r->locals.items[r->m->position[phi]];
}

static void undo_to(Rewriter *r, uint32_t length)
{
    while (r->undo.count > length) {
        Id value = list_pop(&r->undo);
        r->locals.items[list_pop(&r->undo)].value = value;
    }
}

/* The vector that a place picks its lane from. */
static Id vector_at(Module *m, Id before, Id value, const Place *place)
{
    if (!place->path.count)
        return value;
    return inst_emit(m, before, SpvOpCompositeExtract, place->vector_type,
                     args_join(m, ARGS(value), place->path));
}

static void rewrite_load(Rewriter *r, Id load, const Place *place)
{
    Module *m = r->m;
    Id value = value_of(r, place->local);
    if (place->lane)
        inst_rewrite(m, load, SpvOpVectorExtractDynamic,
                     ARGS(vector_at(m, load, value, place), place->lane));
    else if (place->path.count)
        inst_rewrite(m, load, SpvOpCompositeExtract, args_join(m, ARGS(value), place->path));
    else if (has_trait(m, load, TRAIT_NON_UNIFORM))
        inst_rewrite(m, load, SpvOpCopyObject, ARGS(value));
    else
        inst_replace(m, load, value);
}

static void rewrite_store(Rewriter *r, Id store, const Place *place)
{
    Module *m = r->m;
    Local *local = place->local;
    Id value = operand(m, store, 1);
    if (place->lane) {
        Id vector = vector_at(m, store, value_of(r, local), place);
        value = inst_emit(m, store, SpvOpVectorInsertDynamic, place->vector_type,
                          ARGS(vector, value, place->lane));
    }
    if (has_debug_info(m))
        debug_assign(m, store, local->variable, place->path, (DebugValue){.id = value});
    if (place->path.count) {
        Args args = args_join(m, ARGS(value, value_of(r, local)), place->path);
        value = inst_emit(m, store, SpvOpCompositeInsert, place->local->type, args);
    }
    set_value(r, local, value);
    inst_remove(m, store);
}

static void rewrite_instruction(Rewriter *r, Id id)
{
    Module *m = r->m;
    const Inst *inst = inst_at(m, id);
    if (inst->op == SpvOpUndef) {
        inst_replace(m, id, intern_undef(m, inst->type));
        return;
    }
    const Place *place = promoted_place(m, &r->locals, inst->args[0]);
    if (!place)
        return;
    if (inst->op == SpvOpLoad)
        rewrite_load(r, id, place);
    else if (inst->op == SpvOpStore)
        rewrite_store(r, id, place);
    else
        inst_remove(m, id);
}

/* Gives each variable that the switch changes a value of its own, by which demote-phis can tell
 * where the cases read that variable. */
static void copy_into_switch(Rewriter *r, const Block *header)
{
    Module *m = r->m;
    FOR_CHAIN (phi, &r->chains, r->states[header->merge].phis) {
        Local *local = local_of_phi(r, phi);
        if (local->value)
            set_value(r, local,
                      inst_emit(m, block_end(m, header->label), SpvOpCopyObject, type_of(m, phi),
                                ARGS(local->value)));
    }
}

static void rewrite_block(Rewriter *r, uint32_t b)
{
    Module *m = r->m;
    const Block *block = &r->cfg->blocks[b];
    FOR_CHAIN (phi, &r->chains, r->states[b].phis)
        set_value(r, local_of_phi(r, phi), phi);
    for (uint32_t i = r->locals.first_use[b]; i < r->locals.first_use[b + 1]; i++)
        rewrite_instruction(r, r->locals.uses.items[i]);
    if (r->for_driver && block->merge != NO_BLOCK &&
        op_of(m, terminator_of(m, block->label)) == SpvOpSwitch)
        copy_into_switch(r, block);
    for (uint32_t s = 0; s < block->succ_count; s++) {
        BlockState *succ = &r->states[block->succs[s]];
        FOR_CHAIN (phi, &r->chains, succ->phis) {
            m->insts[phi].args[2 * succ->filled] = value_of(r, local_of_phi(r, phi));
            m->insts[phi].args[2 * succ->filled + 1] = block->label;
        }
        succ->filled++;
    }
}

static void rewrite_blocks(Rewriter *r)
{
    const Cfg *cfg = r->cfg;
    uint32_t *preorder = ARENA_ARRAY(r->m->temp, uint32_t, cfg->count);
    uint32_t *undo_length = ARENA_ARRAY(r->m->temp, uint32_t, cfg->count); /* at a block's end */
    for (uint32_t b = 0; b < cfg->count; b++)
        if (cfg->blocks[b].reachable)
            preorder[cfg->blocks[b].dom_first] = b;
    for (uint32_t i = 0; i < cfg->blocks[0].dom_size; i++) {
        uint32_t b = preorder[i];
        undo_to(r, b ? undo_length[cfg->blocks[b].idom] : 0);
        rewrite_block(r, b);
        undo_length[b] = r->undo.count;
    }
    for (uint32_t b = 0; cfg->unreachable_count && b < cfg->count; b++) {
        if (!cfg->blocks[b].reachable) {
            undo_to(r, 0);
            rewrite_block(r, b);
        }
    }
}

static bool promote(const Job *job, Function *function, bool with_aggregates)
{
    Module *m = job->m;
    Rewriter r = {.m = m, .for_driver = job->for_driver};
    if (!find_locals(m, function, with_aggregates, &r.locals))
        return false;
    r.cfg = cfg_with_dominators(m, function);
    r.states = ARENA_ZEROED(m->temp, BlockState, r.cfg->count);
    find_frontiers(&r);
    List work = {0};
    for (Local *local = r.locals.items; local < r.locals.items + r.locals.count; local++) {
        local->value = variable_initializer(m, local->variable);
        if (has_debug_info(m) && local->promotable && local->value)
            debug_assign(m, entry_label(function), local->variable, NO_ARGS,
                         (DebugValue){.id = local->value});
        if (local->promotable)
            inst_remove(m, local->variable);
    }
    /* In a block, the variable that is accessed first gets the last phi. Mesa orders the original's
     * phis so, and its register allocator makes more copies with another order. */
    for (uint32_t i = 0; i < r.locals.accessed.count; i++) {
        const Local *local = &r.locals.items[r.locals.accessed.items[i]];
        if (local->promotable && local->outlives_block && local->last_read != 0)
            place_phis(&r, local, &work);
    }
    rewrite_blocks(&r);
    return true;
}

void promote_simple_variables(const Job *job, Function *function)
{
    ArenaMark mark = job->m->temp->top;
    promote(job, function, false);
    arena_release(job->m->temp, mark);
}

void ssa_rewrite(Job *job, Function *function)
{
    if (!promote(job, function, true))
        return;
    job->changes |= CHANGE_PROMOTED;
    if (!job->dead_code_follows)
        remove_dead_values(job->m, function);
}
