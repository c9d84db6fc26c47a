/* The walk that walk.h describes. Keeps the CFG. */
#include "passes/walk.h"

enum { FIRST_EXTRACT_STEPS = 50000 };

bool walk_can_reuse(const Walk *w, Id earlier, bool same_block_only)
{
    (void)same_block_only;
    return w->m->insts[earlier].owner == w->cfg->blocks[w->block].label;
}

static Id simplify_value(Walk *w, Id id)
{
    Module *m = w->m;
    if (op_of(m, id) == SpvOpCompositeExtract && (w->passes & PASS_INSERT_EXTRACT) &&
        !has_trait(m, id, TRAIT_NON_UNIFORM)) {
        Id folded = fold_extract(w, id);
        if (folded && folded != id)
            return folded;
    }
    return w->passes & PASS_LOCAL_REDUNDANCY ? find_twin(w, id) : 0;
}

static void visit(Walk *w, Id id)
{
    Module *m = w->m;
    Inst *inst = inst_at(m, id);
    resolve_args(m, inst);
    Id replacement = 0;
    OpKind effect = effect_of(m, id);
    if (inst->op == SpvOpLoad)
        replacement = visit_load(w, id);
    else if (inst->op == SpvOpStore)
        visit_store(w, id);
    else if (effect == KIND_PURE || effect == KIND_TEXTURE)
        replacement = simplify_value(w, id);
    else if (effect == KIND_OPAQUE)
        visit_side_effect(w);
    if (replacement)
        inst_replace(m, id, replacement);
}

void simplify(Job *job)
{
    Module *m = job->m;
    Walk w = {.m = m, .passes = job->active, .extract_steps = FIRST_EXTRACT_STEPS};
    FOR_FUNCTIONS (function, m) {
        w.function = function;
        w.cfg = cfg_of(m, function);
        for (w.block = 0; w.block < w.cfg->count; w.block++)
            if (w.cfg->blocks[w.block].reachable)
                FOR_RING (id, m, w.cfg->blocks[w.block].label)
                    visit(&w, id);
    }
}
