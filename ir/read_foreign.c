/*
 * A block that cannot be reached may use the values of another function, since spirv-val asks only
 * that definitions dominate uses. Passes keep their tables function by function, so such blocks are
 * emptied before they start.
 */
#include "ir/cfg.h"
#include "ir/edit.h"
#include "ir/reader.h"

static bool is_reached(const Module *m, const Function *function, Id label)
{
    return m->insts[label].owner == function->id &&
           function->cfg->blocks[m->position[label]].reachable;
}

/* For an instruction that stays. What it takes from a block that never runs becomes undefined. */
static void cut_operands(Module *m, const Function *function, Id id)
{
    const Inst *inst = inst_at(m, id);
    FOR_ID_ARGS (arg, inst) {
        if (!is_in_block(m, *arg) || is_reached(m, function, m->insts[*arg].owner))
            continue;
        if (!type_of(m, *arg) ||
            is_reached(m, function, inst->op == SpvOpPhi ? arg[1] : inst->owner))
            module_reject(m, id, OUTSIDE_ITS_REACH, m->source_ids[*arg]);
        *arg = inst_emit(m, SECTION_GLOBALS, SpvOpUndef, type_of(m, *arg), NO_ARGS);
    }
}

static void empty_unreached_blocks(Module *m, Function *function)
{
    const Cfg *cfg = cfg_of(m, function);
    for (const Block *block = cfg->blocks; block < cfg->blocks + cfg->count; block++) {
        Id merge = merge_of(m, block->label);
        FOR_RING (id, m, block->label) {
            if (block->reachable || id == merge || id == terminator_of(m, block->label))
                cut_operands(m, function, id);
            else
                inst_remove(m, id);
        }
    }
}

void read_drop_foreign_uses(Module *m)
{
    m->features |= FEATURE_EMPTIED_BLOCKS;
    FOR_FUNCTIONS (function, m)
        empty_unreached_blocks(m, function);
}
