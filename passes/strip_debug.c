/* strip-debug: removes names, source text and lines. The strings of DebugPrintf stay. */
#include "passes/pass.h"

static void mark_strings_in_use(Module *m, Function *function)
{
    const Cfg *cfg = cfg_of(m, function);
    for (uint32_t b = 0; b < cfg->count; b++)
        FOR_RING (id, m, cfg->blocks[b].label)
            if (op_of(m, id) == SpvOpExtInst)
                FOR_ID_ARGS (arg, inst_at(m, id))
                    m->scratch[*arg] = op_of(m, *arg) == SpvOpString;
}

void strip_debug(Job *job)
{
    Module *m = job->m;
    m->lines = NULL;
    m->sites = NULL;
    FOR_FUNCTIONS (function, m)
        mark_strings_in_use(m, function);
    FOR_RING (id, m, SECTION_DEBUG)
        if (!m->scratch[id])
            inst_remove(m, id);
}
