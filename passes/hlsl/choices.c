/*
 * A phi of resources is no real choice if each path that sets one sets the same. The resource is
 * then made again after the phi, and only its indices pass through phis. Keeps the CFG.
 *
 * In the scratch table a phi has its *source*: a value that it may give, 0 for none, or SEVERAL.
 */
#include "passes/control_flow.h"
#include "passes/hlsl/hlsl.h"

#define SEVERAL UINT32_MAX
enum { DEEPEST_DERIVATION = 6 };

/* A null pointer into a buffer or shared memory is a value like any other. */
static bool is_unset(const Module *m, Id id)
{
    return op_of(m, id) == SpvOpUndef ||
           (op_of(m, id) == SpvOpConstantNull && storage_of(m, id) != SpvStorageClassWorkgroup &&
            storage_of(m, id) != SpvStorageClassStorageBuffer);
}

static bool is_known_everywhere(const Module *m, Id id)
{
    return !is_in_block(m, id) || op_of(m, id) == SpvOpVariable;
}

/* Whether it gives the same resource wherever it is run with the same operands. */
static bool is_derivation(const Module *m, Id id, int depth)
{
    SpvOp op = op_of(m, id);
    module_spend(m, 1 + m->insts[id].count, "choices between resources");
    return depth < DEEPEST_DERIVATION && is_resource(m, id) &&
           (is_descriptor_load(m, id) || is_access_chain(op) || op == SpvOpSampledImage ||
            op == SpvOpImage);
}

static bool is_same(const Module *m, Id a, Id b, int depth)
{
    if (a == b)
        return true;
    if (!is_derivation(m, a, depth) || op_of(m, a) != op_of(m, b) ||
        type_of(m, a) != type_of(m, b) || m->insts[a].count != m->insts[b].count ||
        !decorations_equal(m, a, b))
        return false;
    for (uint32_t i = 0; i < m->insts[a].count; i++)
        if (!is_same(m, operand(m, a, i), operand(m, b, i), depth + 1))
            return false;
    return true;
}

static Id source_of(const Module *m, Id value)
{
    if (op_of(m, value) == SpvOpPhi)
        return m->scratch[value];
    if (is_unset(m, value))
        return 0;
    return is_known_everywhere(m, value) || is_derivation(m, value, 0) ? value : SEVERAL;
}

/* Gives whether the phi's source changed. */
static bool update_source(Module *m, Id phi)
{
    Id before = m->scratch[phi];
    module_spend(m, m->insts[phi].count, "choices between resources");
    for (uint32_t i = 0; i < m->insts[phi].count && m->scratch[phi] != SEVERAL; i += 2) {
        Id source = source_of(m, operand(m, phi, i));
        if (!m->scratch[phi])
            m->scratch[phi] = source;
        else if (source && (source == SEVERAL || !is_same(m, source, m->scratch[phi], 0)))
            m->scratch[phi] = SEVERAL;
    }
    return m->scratch[phi] != before;
}

/* What a derivation takes from the code around it, in an order that equal ones share. */
static void list_indices(Module *m, Id value, int depth, List *indices)
{
    if (is_derivation(m, value, depth))
        for (uint32_t i = 0; i < m->insts[value].count; i++)
            list_indices(m, operand(m, value, i), depth + 1, indices);
    else if (!is_known_everywhere(m, value))
        list_push(m->temp, indices, value);
}

/* The same walk makes a copy, which takes its indices from `*next_index` and the ids after that. */
static Id derive_again(Module *m, Id before, Id value, int depth, Id *next_index)
{
    if (!is_derivation(m, value, depth))
        return is_known_everywhere(m, value) ? value : (*next_index)++;
    Id copy = inst_clone(m, value);
    for (uint32_t i = 0; i < m->insts[copy].count; i++)
        m->insts[copy].args[i] =
            derive_again(m, before, operand(m, value, i), depth + 1, next_index);
    ring_insert_before(m, before, copy);
    return copy;
}

static List indices_of(Module *m, Id phi)
{
    List indices = {0};
    if (m->scratch[phi])
        list_indices(m, m->scratch[phi], 0, &indices);
    return indices;
}

/* They have consecutive ids, the first of which is the phi's `position`. */
static void create_index_phis(Module *m, Id phi)
{
    List indices = indices_of(m, phi);
    m->position[phi] = m->count;
    for (uint32_t k = 0; k < indices.count; k++)
        inst_emit(m, phi, SpvOpPhi, type_of(m, indices.items[k]), args_from(inst_at(m, phi), 0));
    for (uint32_t k = 0; k < indices.count; k++)
        decorations_copy(m, indices.items[k], m->position[phi] + k, TRAIT_NON_UNIFORM);
}

static void fill_index_phis(Module *m, Id phi)
{
    List indices = indices_of(m, phi);
    for (uint32_t k = 0; k < indices.count; k++) {
        Inst *index_phi = inst_at(m, m->position[phi] + k);
        for (uint32_t i = 0; i < index_phi->count; i += 2) {
            Id value = operand(m, phi, i);
            if (!source_of(m, value))
                index_phi->args[i] = intern_undef(m, index_phi->type);
            else if (op_of(m, value) == SpvOpPhi)
                index_phi->args[i] = m->position[value] + k;
            else
                index_phi->args[i] = indices.items[k];
        }
    }
}

static Id make_replacement(Module *m, Id phi)
{
    if (!m->scratch[phi])
        return intern_undef(m, type_of(m, phi));
    Id next_index = m->position[phi];
    Id value = derive_again(m, after_phis(m, phi), m->scratch[phi], 0, &next_index);
    if (has_trait(m, phi, TRAIT_NON_UNIFORM))
        mark_non_uniform(m, value);
    return value;
}

static void resolve_select(Module *m, Id select)
{
    Id a = operand(m, select, 1);
    Id b = operand(m, select, 2);
    if (!is_unset(m, a) && !is_unset(m, b) && !is_same(m, a, b, 0))
        return;
    Id value = is_unset(m, a) ? b : a;
    if (has_trait(m, select, TRAIT_NON_UNIFORM))
        mark_non_uniform(m, value);
    inst_replace(m, select, value);
}

static List find_phis_with_one_source(Module *m, Function *function)
{
    List phis = {0};
    FOR_CODE (id, m, function) {
        if (op_of(m, id) == SpvOpSelect && is_resource(m, id))
            resolve_select(m, id);
        else if (op_of(m, id) == SpvOpPhi && is_resource(m, id))
            list_push(m->temp, &phis, id);
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = 0; i < phis.count; i++)
            changed |= update_source(m, phis.items[i]);
    }
    List found = {0};
    for (uint32_t i = 0; i < phis.count; i++)
        if (m->scratch[phis.items[i]] != SEVERAL)
            list_push(m->temp, &found, phis.items[i]);
    return found;
}

void resolve_choices(Job *job, Function *function)
{
    Module *m = job->m;
    List phis = find_phis_with_one_source(m, function);
    Id *replacements = ARENA_ARRAY(m->temp, Id, phis.count);
    for (uint32_t i = 0; i < phis.count; i++)
        create_index_phis(m, phis.items[i]);
    for (uint32_t i = 0; i < phis.count; i++) {
        fill_index_phis(m, phis.items[i]);
        replacements[i] = make_replacement(m, phis.items[i]);
    }
    for (uint32_t i = 0; i < phis.count; i++)
        inst_replace(m, phis.items[i], replacements[i]);
}
