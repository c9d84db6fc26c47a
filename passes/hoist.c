/* hoist-common-code: what the first blocks of both arms of an `if` compute moves before it. Keeps
 * the CFG. */
#include "passes/effects.h"
#include "passes/key_table.h"
#include "passes/memory.h"

/* An index into descriptors or push constants may be uniform only within each arm. */
static bool is_fixed_pointer(const Module *m, Id pointer)
{
    FOR_ID_ARGS (arg, inst_at(m, pointer))
        if (!is_global(m, resolve(m, *arg)))
            return false;
    return true;
}

/* One arm or the other runs it, so it is no guess; but a store in the arm may come first. */
static bool can_hoist(const Module *m, Id id)
{
    const Inst *inst = inst_at(m, id);
    if (has_trait(m, inst->type, TRAIT_HANDLE | TRAIT_UNCOPYABLE | TRAIT_COOPERATIVE) ||
        has_trait(m, id, TRAIT_NON_UNIFORM | TRAIT_OTHER))
        return false;
    if (inst->op == SpvOpLoad)
        return access_of(m, id).memory == MEMORY_CONSTANT && is_fixed_pointer(m, operand(m, id, 0));
    return effect_of(m, id) == KIND_PURE && !(info_of(m, id)->flags & OP_CONVERGENT) &&
           (!type_is_pointer(m, inst->type) || is_fixed_pointer(m, id));
}

/* After these, the rest of the block may not run, or not for everyone. */
static bool ends_search(const Module *m, Id id)
{
    return op_of(m, id) != SpvOpStore && effect_of(m, id) == KIND_OPAQUE;
}

static bool uses_value_of(const Module *m, Id id, Id label)
{
    FOR_ID_ARGS (arg, inst_at(m, id))
        if (m->insts[resolve(m, *arg)].owner == label)
            return true;
    return false;
}

static Id enter(Module *m, KeyTable *table, Id id)
{
    Inst *inst = inst_at(m, id);
    resolve_args(m, inst);
    return key_table_enter(m, table, args_join(m, ARGS(inst->op, inst->type), args_from(inst, 0)),
                           id);
}

static void hoist_from_arms(Module *m, Id header, Id left, Id right)
{
    KeyTable table = {0};
    for (Id id = m->insts[left].next; id != left && !ends_search(m, id); id = m->insts[id].next)
        if (can_hoist(m, id))
            enter(m, &table, id);
    FOR_RING (id, m, right) {
        if (!table.count || ends_search(m, id))
            break;
        Id twin = can_hoist(m, id) ? enter(m, &table, id) : id;
        if (m->insts[twin].owner != left || uses_value_of(m, twin, left) ||
            !decorations_equal(m, id, twin))
            continue;
        ring_unlink(m, twin);
        ring_insert_before(m, block_end(m, header), twin);
        if (has_debug_info(m))
            debug_hoist(m, twin, terminator_of(m, header));
        inst_replace(m, id, twin);
    }
}

void hoist_common_code(Job *job, Function *function)
{
    Module *m = job->m;
    const Cfg *cfg = cfg_of(m, function);
    /* Last first, so that what leaves an inner `if` can leave the outer one too. */
    for (uint32_t b = cfg->count; b-- > 0;) {
        const Block *block = &cfg->blocks[b];
        if (!block->reachable || block->succ_count != 2 ||
            op_of(m, merge_of(m, block->label)) != SpvOpSelectionMerge)
            continue;
        const Block *left = &cfg->blocks[block->succs[0]], *right = &cfg->blocks[block->succs[1]];
        ArenaMark mark = m->temp->top;
        if (left->pred_count == 1 && right->pred_count == 1)
            hoist_from_arms(m, block->label, left->label, right->label);
        arena_release(m->temp, mark);
    }
}
