/* reduce-load-size: loads only the members of a struct or array that are used. Keeps the CFG. */
#include <stdlib.h>

#include "ir/operands.h"
#include "passes/memory.h"

/* A load's scratch entry is the chain of its extracts, or one of these odd values. */
enum { CANDIDATE = 1, USED_WHOLE = 3 };

static bool is_candidate(const Module *m, Id id)
{
    const Inst *inst = inst_at(m, id);
    /* An alignment would be wrong for a member, so loads with memory operands stay. So do those
     * through an untyped pointer, which OpAccessChain cannot take. */
    return inst->op == SpvOpLoad && type_is_aggregate(m, inst->type) && inst->count == 1 &&
           type_pointee(m, type_of(m, operand(m, id, 0))) &&
           !has_trait(m, inst->type, TRAIT_HANDLE) && !has_trait(m, id, TRAIT_NON_UNIFORM) &&
           !has_trait(m, operand(m, id, 0), TRAIT_NON_UNIFORM) &&
           access_of(m, id).memory != MEMORY_VOLATILE;
}

static bool is_sound_extract(const Module *m, Id id)
{
    const Inst *inst = inst_at(m, id);
    if (inst->op != SpvOpCompositeExtract || inst->count < 2)
        return false;
    Id type = type_of(m, inst->args[0]);
    for (uint32_t i = 1; i < inst->count; i++)
        type = type_member(m, type, inst->args[i]);
    return type == inst->type;
}

static void note_uses(Module *m, Chains *extracts, Id id)
{
    Inst *inst = inst_at(m, id);
    FOR_ID_ARGS (arg, inst) {
        uint32_t *state = &m->scratch[resolve_arg(m, inst, arg)];
        if (!*state || *state == USED_WHOLE)
            continue;
        if (is_sound_extract(m, id)) {
            *state = *state == CANDIDATE ? 0 : *state;
            chain_push(m->temp, extracts, state, id);
        } else {
            *state = USED_WHOLE;
        }
    }
}

static int compare_indices(const void *a, const void *b)
{
    uint32_t left = *(const uint32_t *)a;
    uint32_t right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

static uint32_t count_used_members(Module *m, const Chains *extracts, uint32_t chain)
{
    List members = {0};
    FOR_CHAIN (extract, extracts, chain)
        list_push(m->temp, &members, m->insts[extract].args[1]);
    if (members.count > 1)
        qsort(members.items, members.count, sizeof *members.items, compare_indices);
    uint32_t distinct = 0;
    for (uint32_t i = 0; i < members.count; i++)
        distinct += i == 0 || members.items[i] != members.items[i - 1];
    return distinct;
}

/* The narrow load goes where the wide one was, since a store may lie before the extract. */
static void narrow(Module *m, Id load, Id extract)
{
    const Inst *inst = inst_at(m, extract);
    uint32_t *args = ARENA_ARRAY(m->temp, uint32_t, inst->count);
    args[0] = operand(m, load, 0);
    for (uint32_t i = 1; i < inst->count; i++)
        args[i] = constant_of_index(m, inst->args[i]);
    Id type = intern_pointer_type(m, type_storage(m, type_of(m, args[0])), inst->type);
    Id pointer = inst_emit(m, load, SpvOpAccessChain, type, (Args){args, inst->count});
    inst_rewrite(m, extract, SpvOpLoad, ARGS(pointer));
    ring_unlink(m, extract);
    ring_insert_before(m, load, extract);
    if (has_debug_info(m))
        m->sites[extract].at = m->sites[load].at;
}

void reduce_load_size(Job *job, Function *function)
{
    Module *m = job->m;
    const Cfg *cfg = cfg_of(m, function);
    List loads = {0};
    for (uint32_t b = 0; b < cfg->count; b++) {
        FOR_RING (id, m, cfg->blocks[b].label) {
            if (is_candidate(m, id)) {
                list_push(m->temp, &loads, id);
                m->scratch[id] = CANDIDATE;
            }
        }
    }
    Chains extracts = {0};
    for (uint32_t b = 0; loads.count && b < cfg->count; b++)
        FOR_RING (id, m, cfg->blocks[b].label)
            if (may_use_marked(m, inst_at(m, id)))
                note_uses(m, &extracts, id);

    for (uint32_t i = 0; i < loads.count; i++) {
        Id load = loads.items[i];
        uint32_t chain = m->scratch[load];
        if (!extracts.pool.items || chain == CANDIDATE || chain == USED_WHOLE)
            continue;
        uint64_t used = count_used_members(m, &extracts, chain);
        uint64_t members = type_member_count(m, type_of(m, load));
        if (used * 1000000 >= members * job->load_threshold)
            continue;
        FOR_CHAIN (extract, &extracts, chain)
            narrow(m, load, extract);
        inst_remove(m, load);
        job->changes |= CHANGE_RESHAPED;
    }
}
