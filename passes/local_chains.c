/* convert-local-access-chains: a local whose indices are all constants is only loaded and stored
 * whole, with extracts and inserts for its parts. Keeps the CFG. */
#include "passes/locals.h"

static Id load_whole(Module *m, Id before, const Local *local)
{
    Id whole = inst_emit(m, before, SpvOpLoad, local->type, ARGS(local->variable));
    decorations_copy(m, local->variable, whole, TRAIT_RELAXED);
    return whole;
}

static void convert(Module *m, Id id, const Place *place)
{
    const Local *local = place->local;
    if (op_of(m, id) != SpvOpLoad && op_of(m, id) != SpvOpStore) {
        inst_remove(m, id);
    } else if (!place->path.count) {
        m->insts[id].args[0] = local->variable;
    } else if (op_of(m, id) == SpvOpLoad) {
        inst_rewrite(m, id, SpvOpCompositeExtract,
                     args_join(m, ARGS(load_whole(m, id, local)), place->path));
    } else {
        Args args = args_join(m, ARGS(operand(m, id, 1), load_whole(m, id, local)), place->path);
        Id changed = inst_emit(m, id, SpvOpCompositeInsert, local->type, args);
        decorations_copy(m, local->variable, changed, TRAIT_RELAXED);
        inst_rewrite(m, id, SpvOpStore, ARGS(local->variable, changed));
    }
}

void convert_local_chains(Job *job, Function *function)
{
    Module *m = job->m;
    Locals locals;
    if (!find_locals(m, function, true, &locals))
        return;
    for (uint32_t i = 1; i < locals.place_count; i++)
        if (locals.places[i].lane)
            locals.places[i].local->promotable = false;
    for (uint32_t i = 0; i < locals.uses.count; i++) {
        Id id = locals.uses.items[i];
        const Place *place =
            op_of(m, id) == SpvOpUndef ? NULL : promoted_place(m, &locals, m->insts[id].args[0]);
        if (place)
            convert(m, id, place);
    }
}
