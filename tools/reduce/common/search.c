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

bool search_remove_subject(Module *m, Opportunity opportunity)
{
    bool present = is_present(m, opportunity.subject);
    if (present)
        inst_remove(m, opportunity.subject);
    return present;
}
