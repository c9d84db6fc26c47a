/* Removes a case of a switch, or its default: that then goes where the first case does. */
#include "tools/reduce/common/branches.h"

enum { DEFAULT = 1, FIRST_CASE = 2 };

static uint32_t case_count(const Inst *inst)
{
    return inst->id_end - FIRST_CASE;
}

static uint32_t words_per_case(const Inst *inst)
{
    return (inst->count - inst->id_end) / case_count(inst);
}

/* A conditional branch that falls through is structured only while its target is a case. */
static bool is_needed_as_case(const Module *m, const Cfg *cfg, uint32_t header, Id target)
{
    const Block *block = block_at(m, target);
    if (block->parent != header)
        return false;
    for (uint32_t i = 0; i < block->pred_count; i++)
        if (block->preds[i] < m->position[target] &&
            branches_two_ways(m, cfg->blocks[block->preds[i]].label))
            return true;
    return false;
}

/* The last case first, so that each removal leaves the later opportunities their indices. */
static void visit(Search *search, const Cfg *cfg, uint32_t b)
{
    Id id = terminator_of(search->m, cfg->blocks[b].label);
    const Inst *inst = inst_at(search->m, id);
    if (inst->op != SpvOpSwitch || case_count(inst) == 0)
        return;
    for (uint32_t arg = inst->id_end; arg-- > DEFAULT;)
        if (!is_needed_as_case(search->m, cfg, b, inst->args[arg]))
            search_add(search, id, arg);
}

static void find(Search *search)
{
    search_blocks(search, visit);
}

static void remove_words(Inst *inst, uint32_t first, uint32_t count)
{
    inst->count -= count;
    memmove(inst->args + first, inst->args + first + count,
            (inst->count - first) * sizeof *inst->args);
}

static bool apply(Module *m, Opportunity opportunity)
{
    Inst *inst = inst_at(m, opportunity.subject);
    uint32_t arg = opportunity.detail == DEFAULT ? FIRST_CASE : opportunity.detail;
    if (arg >= inst->id_end)
        return false;
    if (opportunity.detail == DEFAULT)
        inst->args[DEFAULT] = inst->args[FIRST_CASE];
    uint32_t words = words_per_case(inst);
    remove_words(inst, inst->id_end + (arg - FIRST_CASE) * words, words);
    remove_words(inst, arg, 1);
    inst->id_end--;
    branches_mark(m, inst->owner);
    return true;
}

const Finder finder_remove_switch_cases = {
    .name = "remove-switch-cases",
    .summary = "remove a case or the default of a switch",
    .flags = FINDER_SIMPLIFIES,
    .find = find,
    .apply = apply,
    .finish = branches_prune,
};
