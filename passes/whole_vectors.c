/*
 * Part of simplify-instructions: an input vector is loaded whole, and an output vector whose lanes
 * are all written is stored whole. That spares a pointer for each lane. Buffers are left alone,
 * since a vector may be out of bounds where one of its lanes is not.
 */
#include "passes/combine_lanes.h"
#include "passes/debug_stores.h"
#include "passes/fold/rules.h"
#include "passes/path.h"
#include "passes/walk.h"

enum { LONGEST_SEARCH = 32 };

/* Gives the lane that a load or store is of and the path of its vector, or else MAX_LANES. */
static uint32_t find_lane(const Module *m, Id access, Path *vector)
{
    Id pointer = operand(m, access, 0);
    if (has_trait(m, pointer, TRAIT_NON_UNIFORM | TRAIT_OTHER) ||
        !path_of_pointer(m, pointer, vector) || !vector->count)
        return MAX_LANES;
    uint32_t lane = vector->indices[--vector->count];
    Id type = path_type(m, vector);
    return lane < type_lanes(m, type) && !has_trait(m, type, TRAIT_UNCOPYABLE) ? lane : MAX_LANES;
}

bool load_whole_input(Walk *w, Id load)
{
    Module *m = w->m;
    Path vector;
    uint32_t lane = find_lane(m, load, &vector);
    if (lane == MAX_LANES || vector.count || has_trait(m, load, TRAIT_OTHER) || !growth_budget(m))
        return false;
    Id whole = inst_emit(m, load, SpvOpLoad, path_type(m, &vector), ARGS(vector.variable));
    decorations_copy(m, vector.variable, whole, TRAIT_RELAXED);
    Id earlier = visit_load(w, whole);
    if (earlier)
        inst_remove(m, whole);
    inst_rewrite(m, load, SpvOpCompositeExtract, ARGS(earlier ? earlier : whole, lane));
    return true;
}

/* Whether a store to `output` may be put off until after `id`. */
static bool can_pass(const Module *m, Id id, Id output)
{
    if (op_of(m, id) != SpvOpLoad && op_of(m, id) != SpvOpStore)
        return effect_of(m, id) == KIND_PURE || effect_of(m, id) == KIND_TEXTURE;
    Access access = access_of(m, id);
    return access.memory >= MEMORY_SHARED && access.variable != output;
}

/* Looks back from `last` for the latest store to each lane. */
static bool find_stores(const Module *m, Id last, const Path *vector, uint32_t missing, Id *stores)
{
    Id id = last;
    for (int step = 0; missing && step < LONGEST_SEARCH; step++, id = m->insts[id].prev) {
        if (can_pass(m, id, vector->variable))
            continue;
        if (op_of(m, id) != SpvOpStore || m->insts[id].count > 2 ||
            has_trait(m, operand(m, id, 1), TRAIT_OTHER))
            return false;
        Path other;
        uint32_t lane = find_lane(m, id, &other);
        if (lane == MAX_LANES || !paths_equal(&other, vector) || stores[lane])
            return false;
        stores[lane] = id;
        missing--;
    }
    return !missing;
}

void store_whole_output(Walk *w, Id store)
{
    Module *m = w->m;
    Path vector;
    uint32_t lane = find_lane(m, store, &vector);
    uint32_t count = lane < MAX_LANES ? type_lanes(m, path_type(m, &vector)) : 0;
    Id stores[MAX_LANES] = {0};
    if (lane + 1 != count || !growth_budget(m) || !find_stores(m, store, &vector, count, stores))
        return;
    Id values[MAX_LANES];
    for (uint32_t i = 0; i < count; i++) {
        values[i] = operand(m, stores[i], 1);
        if (has_debug_info(m) && stores[i] != store)
            debug_delay_store(m, stores[i], store);
        if (stores[i] != store)
            inst_remove(m, stores[i]);
    }
    Id value = vector_emit(m, store, path_type(m, &vector), (Args){values, count});
    w->changes |= may_combine_lanes(m, value) ? CHANGE_LANES_ALIKE : 0;
    inst_rewrite(m, store, SpvOpStore, ARGS(path_emit(m, store, &vector), value));
}
