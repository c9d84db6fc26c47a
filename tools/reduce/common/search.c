#include "tools/reduce/common/search.h"

void search_blocks(Search *search, BlockVisitor *visit)
{
    FOR_FUNCTIONS (function, search->m) {
        const Cfg *cfg = cfg_with_dominators(search->m, function);
        for (uint32_t b = 0; search_covers(search, function) && b < cfg->count; b++)
            visit(search, cfg, b);
    }
}

void search_instructions(Search *search, InstructionVisitor *visit)
{
    FOR_FUNCTIONS (function, search->m) {
        const Cfg *cfg = cfg_with_dominators(search->m, function);
        for (uint32_t b = 0; search_covers(search, function) && b < cfg->count; b++)
            FOR_RING (id, search->m, cfg->blocks[b].label)
                visit(search, id);
    }
}

static void offer_block(Search *search, const Cfg *cfg, uint32_t b)
{
    if (search->finder->takes_block(search->m, cfg->blocks[b].label))
        search_add(search, cfg->blocks[b].label, 0);
}

static void offer_instruction(Search *search, Id id)
{
    if (search->finder->takes_instruction(search->m, id))
        search_add(search, id, 0);
}

void search_list(Search *search)
{
    if (search->finder->takes_block)
        search_blocks(search, offer_block);
    else if (search->finder->takes_instruction)
        search_instructions(search, offer_instruction);
    else
        search->finder->find(search);
}

bool search_remove_subject(Module *m, Opportunity opportunity)
{
    bool present = is_present(m, opportunity.subject);
    if (present)
        inst_remove(m, opportunity.subject);
    return present;
}
