/*
 * load-whole-structs: one load in place of those of all the members of a struct in memory that
 * never changes. Nothing is read that was not before. A block itself is never loaded whole,
 * since reflection finds its members in use by their access chains. Keeps the CFG.
 */
#include "ir/use_counts.h"
#include "passes/effects.h"
#include "passes/global_uses.h"
#include "passes/key_table.h"
#include "passes/path.h"

/* Fewer do not pay for the new pointer and its type. */
enum { FEWEST_MEMBERS = 3, MOST_MEMBERS = 64 };

typedef struct Gatherer {
    Module *m;
    const uint32_t *uses;
    KeyTable structs; /* from a stretch of code and a path to the first of its loads */
    Chains loads;     /* the scratch table has the chain at that first load */
} Gatherer;

/* Whether `id` loads a member of a struct that may be loaded whole, and the path of that. */
static bool find_struct(const Gatherer *g, Id id, Path *whole)
{
    const Module *m = g->m;
    Id pointer = op_of(m, id) == SpvOpLoad && m->insts[id].count == 1 ? operand(m, id, 0) : 0;
    if (!is_access_chain(op_of(m, pointer)) || g->uses[pointer] != 1 ||
        has_trait(m, id, TRAITS_OWN) || has_trait(m, pointer, TRAITS_OWN) ||
        !path_of_pointer(m, pointer, whole) || whole->variable != operand(m, pointer, 0) ||
        whole->count < 2 || access_of(m, id).memory != MEMORY_CONSTANT)
        return false;
    uint32_t member = whole->indices[--whole->count];
    Id type = path_type(m, whole);
    uint32_t count = type_member_count(m, type);
    return op_of(m, type) == SpvOpTypeStruct && member < count && count >= FEWEST_MEMBERS &&
           count <= MOST_MEMBERS && !has_trait(m, type, TRAIT_UNCOPYABLE) &&
           !decoration_find(m, type, SpvDecorationBlock) &&
           !decoration_find(m, type, SpvDecorationBufferBlock);
}

static uint32_t loaded_member(const Module *m, Id load)
{
    Id pointer = operand(m, load, 0);
    uint32_t member = 0;
    constant_index(m, operand(m, pointer, m->insts[pointer].count - 1), &member);
    return member;
}

static void load_whole(Gatherer *g, Id first)
{
    Module *m = g->m;
    Path whole;
    if (!find_struct(g, first, &whole))
        return;
    uint64_t loaded = 0;
    FOR_CHAIN (load, &g->loads, m->scratch[first])
        loaded |= (uint64_t)1 << loaded_member(m, load);
    Id type = path_type(m, &whole);
    if (loaded != width_mask(type_member_count(m, type)))
        return;
    Id value = inst_emit(m, first, SpvOpLoad, type, ARGS(path_emit(m, first, &whole)));
    FOR_CHAIN (load, &g->loads, m->scratch[first])
        inst_rewrite(m, load, SpvOpCompositeExtract, ARGS(value, loaded_member(m, load)));
}

void load_whole_structs(Job *job)
{
    Module *m = job->m;
    Gatherer g = {.m = m, .uses = uses_count(m)};
    List code = list_code(m), firsts = {0};
    uint32_t stretch = 0; /* of code, which runs whole or not at all */
    for (uint32_t i = 0; i < code.count; i++) {
        Id id = code.items[i];
        stretch += effect_of(m, id) == KIND_TERMINATOR || effect_of(m, id) == KIND_OPAQUE;
        Path whole;
        if (!find_struct(&g, id, &whole))
            continue;
        Args key = args_join(m, ARGS(stretch, whole.variable), (Args){whole.indices, whole.count});
        Id first = key_table_enter(m, &g.structs, key, id);
        chain_push(m->temp, &g.loads, &m->scratch[first], id);
        if (first == id)
            list_push(m->temp, &firsts, id);
    }
    for (uint32_t i = 0; i < firsts.count && growth_budget(m); i++)
        load_whole(&g, firsts.items[i]);
}
