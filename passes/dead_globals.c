/* eliminate-dead-functions and eliminate-dead-const: two small parts of dead_code.c's work. */
#include "passes/call_graph.h"

void eliminate_dead_functions(Job *job)
{
    Module *m = job->m;
    CallGraph graph = call_graph_build(m);
    FOR_FUNCTIONS (function, m)
        if (!graph.nodes[function - m->functions].reached)
            ring_remove_whole(m, function->id);
}

static void mark_operands(Module *m, Id id, uint32_t first)
{
    const Inst *inst = inst_at(m, id);
    FOR_ID_ARGS (arg, inst)
        if (arg >= inst->args + first)
            m->scratch[resolve(m, *arg)] = true;
}

void eliminate_dead_constants(Job *job)
{
    Module *m = job->m;
    FOR_RING (id, m, SECTION_ENTRIES)
        mark_operands(m, id, 0);
    FOR_RING (id, m, SECTION_ANNOTATIONS)
        mark_operands(m, id, 1);
    FOR_FUNCTIONS (function, m) {
        const Cfg *cfg = cfg_of(m, function);
        for (uint32_t b = 0; b < cfg->count; b++)
            FOR_RING (id, m, cfg->blocks[b].label)
                mark_operands(m, id, 0);
    }
    /* Backwards, so that a composite goes before its parts are judged. */
    for (Id id = m->insts[SECTION_GLOBALS].prev; id != SECTION_GLOBALS; id = m->insts[id].prev) {
        OpKind kind = info_of(m, id)->kind;
        bool is_constant_kind = kind == KIND_CONSTANT || kind == KIND_SPEC_CONSTANT;
        if (is_constant_kind && !m->scratch[id] && !has_trait(m, id, TRAIT_PINNED))
            inst_remove(m, id);
        else
            mark_operands(m, id, 0);
    }
}
