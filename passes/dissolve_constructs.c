/*
 * dissolve-constructs: removes loops that never repeat and switches with one way to go, which
 * inlining, unrolling and folding leave behind, unless a nested break needs them; and the `if`
 * around a bare break. Invalidates the CFG if it does.
 */
#include "passes/control_flow.h"

/* A switch serves the breaks of a loop that never repeats, and may then become an `if`. */
static bool can_be_switch(const Module *m, const Cfg *cfg, uint32_t h)
{
    const Block *header = &cfg->blocks[h];
    const Block *merge = &cfg->blocks[header->merge];
    return header->continue_target != h && header->succ_count == 1 && !is_loop_header(merge) &&
           !merge->is_continue_target && !is_reached_from_switch(m, cfg, h, header->merge);
}

static bool dissolve_loop(Module *m, const Cfg *cfg, uint32_t h)
{
    const Block *header = &cfg->blocks[h];
    const Block *merge = &cfg->blocks[header->merge];
    uint32_t last = latch_of(cfg, h);
    if (last == NO_BLOCK)
        return false;
    const Block *latch = &cfg->blocks[last];
    if (latch->reachable) {
        /* `do { } while (false)` */
        if (only_target(m, terminator_of(m, latch->label)) != merge->label ||
            (last != h && !has_plain_exits(m, cfg, h, header->continue_target)))
            return false;
    } else if (cfg->blocks[header->continue_target].reachable) {
        return false;
    }
    bool has_breaks =
        latch->reachable ? merge->pred_count != 1 : !has_plain_exits(m, cfg, h, header->merge);
    Id first = last == h ? merge->label : only_target(m, terminator_of(m, header->label));
    if (!first || (has_breaks && !can_be_switch(m, cfg, h)))
        return false;
    replace_by_branch(m, header->label, first);
    if (has_breaks) {
        inst_remove(m, terminator_of(m, header->label));
        end_in_one_way_switch(m, header->label, first, merge->label);
    }
    /* Even if it is unreachable, since the merge block of an endless loop may still lead to it. */
    replace_by_branch(m, latch->label, merge->label);
    return true;
}

/* The one `if` right inside the switch that holds all its nested breaks, or NO_BLOCK. */
static uint32_t find_breaking_if(const Module *m, const Cfg *cfg, uint32_t h)
{
    const Block *merge = &cfg->blocks[cfg->blocks[h].merge];
    uint32_t found = NO_BLOCK;
    for (uint32_t i = 0; i < merge->pred_count; i++) {
        uint32_t pred = merge->preds[i];
        uint32_t parent = cfg->blocks[pred].parent;
        if (pred >= cfg->blocks[h].merge || pred == h || is_plain_exit(m, cfg, h, pred))
            continue;
        bool is_header = parent == h && cfg->blocks[pred].merge != NO_BLOCK;
        uint32_t holder = is_header ? pred : parent;
        if (holder == h || holder == NO_BLOCK || cfg->blocks[holder].parent != h ||
            (!is_header && !is_plain_exit(m, cfg, holder, pred)) ||
            (found != NO_BLOCK && found != holder))
            return NO_BLOCK;
        found = holder;
    }
    return found;
}

/* `if (c) { a; break; } b;` is `if (c) a; else b;`, with the switch's merge block for its own. */
static bool hand_merge_to_if(Module *m, const Cfg *cfg, uint32_t h)
{
    uint32_t holder = find_breaking_if(m, cfg, h);
    if (holder == NO_BLOCK || is_loop_header(&cfg->blocks[holder]))
        return false;
    const Block *block = &cfg->blocks[holder];
    if (op_of(m, terminator_of(m, block->label)) != SpvOpBranchConditional ||
        cfg->blocks[block->merge].pred_count > 1 || is_loop_header(&cfg->blocks[block->merge]) ||
        !has_plain_exits(m, cfg, holder, block->merge))
        return false;
    m->insts[merge_of(m, block->label)].args[0] = cfg->blocks[cfg->blocks[h].merge].label;
    return true;
}

/* `if (c) break;` right inside a loop needs no construct: a loop's own test has none either. */
static bool dissolve_loop_test(Module *m, const Cfg *cfg, uint32_t h)
{
    const Block *header = &cfg->blocks[h];
    Id terminator = terminator_of(m, header->label);
    if (header->parent == NO_BLOCK || header->parent != header->loop || header->in_continue ||
        op_of(m, terminator) != SpvOpBranchConditional || (m->features & FEATURE_SUBGROUPS))
        return false;
    Id *targets = m->insts[terminator].args + 1;
    int leaving = targets[0] == cfg->blocks[header->merge].label;
    Id arm = targets[leaving];
    Id first = m->insts[arm].next;
    Id exit = cfg->blocks[cfg->blocks[header->loop].merge].label;

    if (targets[!leaving] != cfg->blocks[header->merge].label || op_of(m, first) != SpvOpBranch ||
        operand(m, first, 0) != exit || cfg->blocks[m->position[arm]].pred_count != 1 ||
        cfg->blocks[m->position[arm]].parent != h)
        return false;
    inst_remove(m, merge_of(m, header->label));
    targets[leaving] = exit;
    if (has_debug_info(m))
        debug_bypass_block(m, arm, exit);
    ring_remove_whole(m, arm);
    m->forward[arm] = header->label;
    return true;
}

static bool dissolve_selection(Module *m, const Cfg *cfg, uint32_t h)
{
    const Block *header = &cfg->blocks[h];
    if (header->succ_count == 2)
        return dissolve_loop_test(m, cfg, h);
    if (header->succ_count != 1 ||
        !(has_plain_exits(m, cfg, h, header->merge) || hand_merge_to_if(m, cfg, h)))
        return false;
    replace_by_branch(m, header->label, cfg->blocks[header->succs[0]].label);
    return true;
}

void dissolve_constructs(Job *job, Function *function)
{
    Module *m = job->m;
    remove_unreachable_blocks(m, function);
    const Cfg *cfg = cfg_of(m, function);
    bool changed = false;
    for (uint32_t h = 0; h < cfg->count; h++) {
        const Block *block = &cfg->blocks[h];
        if (block->merge == NO_BLOCK || !block->reachable)
            continue;
        if (!is_loop_header(block)) {
            changed |= dissolve_selection(m, cfg, h);
        } else if (dissolve_loop(m, cfg, h)) {
            changed = true;
            job->changes |= CHANGE_RESHAPED; /* its phis fold, and earlier loads hold in it */
        }
    }
    if (changed) {
        settle_edges(m, function);
        job->changes |= CHANGE_DISSOLVED;
    }
}
