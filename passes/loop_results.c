/* The values that a loop makes and later code uses. */
#include "passes/counted_loop.h"
#include "passes/variables.h"

uint32_t *find_last_uses(Module *m, const Function *function, Id first_new)
{
    uint32_t *last_uses = ARENA_ZEROED(m->temp, uint32_t, m->count);
    module_spend(m, m->count / 4, "loops with breaks");
    for (uint32_t i = 0; i < function->labels.count; i++) {
        FOR_RING (id, m, function->labels.items[i]) {
            const Inst *inst = inst_at(m, id);
            FOR_ID_ARGS (arg, inst) {
                Id value = resolve(m, *arg);
                if (op_of(m, value) == SpvOpLabel)
                    continue;
                Id label = inst->op == SpvOpPhi ? resolve(m, arg[1]) : inst->owner;
                uint32_t b = label < first_new ? m->position[label] : NO_BLOCK;
                last_uses[value] = b > last_uses[value] ? b : last_uses[value];
            }
        }
    }
    return last_uses;
}

/* Gives a copy of `result` its place in the loop, and leaves its id to a phi of that copy. */
static Id add_phi(const Loop *loop, Id result)
{
    Module *m = loop->m;
    const Block *end = &loop->cfg->blocks[loop->end];
    Id inside = inst_clone(m, result);
    ring_insert_before(m, result, inside);
    Id *args = ARENA_ARRAY(m->temp, Id, 2 * end->pred_count);
    for (uint32_t i = 0; i < end->pred_count; i++) {
        args[2 * i] = inside;
        args[2 * i + 1] = label_of(loop, end->preds[i]);
    }
    Id phi = inst_emit(m, m->insts[end->label].next, SpvOpPhi, type_of(m, result),
                       (Args){args, 2 * end->pred_count});
    decorations_copy(m, result, phi, TRAIT_RELAXED | TRAIT_NON_UNIFORM);
    inst_replace(m, result, phi);
    return phi;
}

/* What a user within the loop must take for `value`, which may lead to a phi from add_phi(). */
static Id seen_inside(const Module *m, Id value, Id first_new)
{
    value = resolve(m, value);
    bool was_added = value >= first_new && m->scratch[value];
    return was_added ? m->insts[value].args[0] : value;
}

typedef struct Inside {
    const Module *m;
    Id first_new;
} Inside;

static bool find_value_inside(const void *context, Id id, DebugValue *value)
{
    const Inside *inside = context;
    value->id = seen_inside(inside->m, id, inside->first_new);
    return is_global(inside->m, id) || is_present(inside->m, id);
}

static void use_inside(const Module *m, Id user, Id first_new)
{
    FOR_ID_ARGS (arg, inst_at(m, user))
        *arg = seen_inside(m, *arg, first_new);
}

bool pass_results_through_phis(Loop *loop, const uint32_t *last_uses)
{
    Module *m = loop->m;
    List results = {0};
    for (uint32_t b = loop->header; b < loop->end; b++) {
        FOR_RING (id, m, label_of(loop, b)) {
            if (last_uses[id] < loop->end)
                continue;
            if (!variable_can_hold(m, type_of(m, id)) || has_trait(m, id, TRAIT_OTHER) ||
                type_is_pointer(m, type_of(m, id)))
                return false;
            list_push(m->temp, &results, id);
        }
    }
    Id first_new = m->count;
    for (uint32_t i = 0; i < results.count; i++)
        m->scratch[add_phi(loop, results.items[i])] = true;
    for (uint32_t b = loop->header; b < loop->end; b++)
        FOR_RING (id, m, label_of(loop, b))
            use_inside(m, id, first_new);
    DebugMap map = {m, m, find_value_inside, &(Inside){m, first_new}};
    for (uint32_t b = loop->header; has_debug_info(m) && b < loop->end; b++)
        debug_map_block(&map, label_of(loop, b));
    FOR_PHIS (phi, m, label_of(loop, loop->end))
        use_inside(m, phi, first_new);
    for (uint32_t i = 0; i < loop->phis.count; i++) {
        loop->phis.items[i] = seen_inside(m, loop->phis.items[i], first_new);
        loop->back_values[i] = seen_inside(m, loop->back_values[i], first_new);
    }
    return true;
}
