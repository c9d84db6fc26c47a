/* Finds where each lane of a built vector comes from, and builds it the cheapest way. */
#include "passes/fold/evaluate.h"
#include "passes/fold/rules.h"

enum { DEEPEST_TRACE = 6 };

/* The cost of a plan that cannot build the vector. */
#define NO_WAY UINT32_MAX

/* A lane is known as a scalar, as a lane of a vector, or both. As neither, a shuffle left it
 * undefined, and only another shuffle can do the same. */
typedef struct Lane {
    Id scalar;
    Id vector;
    uint32_t index;
} Lane;

typedef struct Built {
    Module *m;
    Id type;
    uint32_t count;
    Lane lanes[MAX_LANES];
} Built;

static bool is_builder(const Module *m, Id id)
{
    const Inst *inst = inst_at(m, id);
    bool builds = inst->op == SpvOpCompositeConstruct || inst->op == SpvOpVectorShuffle ||
                  (inst->op == SpvOpCompositeInsert && inst->count == 3);
    return builds && !has_trait(m, id, TRAIT_NON_UNIFORM | TRAIT_OTHER);
}

static inline Lane lane_of_scalar(const Module *m, Id scalar)
{
    const Inst *inst = inst_at(m, scalar);
    if (inst->op == SpvOpCompositeExtract && inst->count == 2 &&
        !has_trait(m, scalar, TRAIT_NON_UNIFORM) &&
        inst->args[1] < type_lanes(m, type_of(m, operand(m, scalar, 0))))
        return (Lane){scalar, operand(m, scalar, 0), inst->args[1]};
    return (Lane){.scalar = scalar};
}

/* One step back, from a lane of a builder to its operand. */
static inline Lane lane_of_builder(const Module *m, Id builder, uint32_t index)
{
    const Inst *inst = inst_at(m, builder);
    if (inst->op == SpvOpCompositeInsert)
        return inst->args[2] == index ? lane_of_scalar(m, operand(m, builder, 0))
                                      : (Lane){0, operand(m, builder, 1), index};
    if (inst->op == SpvOpVectorShuffle)
        index = 2 + index < inst->count ? inst->args[2 + index] : UNDEFINED_LANE;
    for (uint32_t i = 0; i < inst->id_end; i++) {
        Id part = operand(m, builder, i);
        uint32_t lanes = type_lanes(m, type_of(m, part));
        if (index < lanes)
            return (Lane){0, part, index};
        if (index == 0)
            return lane_of_scalar(m, part);
        index -= lanes ? lanes : 1;
    }
    return (Lane){0};
}

static Lane trace(Module *m, Lane lane)
{
    for (int depth = 0; depth < DEEPEST_TRACE && !lane.scalar && is_builder(m, lane.vector);
         depth++)
        lane = lane_of_builder(m, lane.vector, lane.index);
    if (lane.scalar || !lane.vector || !is_global(m, lane.vector))
        return lane;
    lane.scalar = constant_member(m, lane.vector, lane.index);
    return lane;
}

static bool is_undefined(const Lane *lane)
{
    return !lane->scalar && !lane->vector;
}

static bool is_in_place(const Lane *lane, Id vector, uint32_t index)
{
    return lane->vector == vector && lane->index == index;
}

/* A vector of the same type that has all the lanes in place, bar `skipped`. */
static inline Id find_base(const Built *v, uint32_t skipped)
{
    Id base = 0;
    for (uint32_t i = 0; i < v->count && !base; i++)
        base = i == skipped ? 0 : v->lanes[i].vector;
    if (type_of(v->m, base) != v->type)
        return 0;
    for (uint32_t i = 0; i < v->count; i++)
        if (i != skipped && !is_in_place(&v->lanes[i], base, i))
            return 0;
    return base;
}

/* As whole vectors and scalars. Gives the words that it costs, counting the extracts it needs. */
static uint32_t plan_construct(const Built *v, uint32_t *args, uint32_t *count)
{
    uint32_t cost = 3;
    for (uint32_t i = 0; i < v->count; cost++) {
        const Lane *lane = &v->lanes[i];
        uint32_t size = type_lanes(v->m, type_of(v->m, lane->vector));
        uint32_t run = 0;
        while (run < size && i + run < v->count && is_in_place(lane + run, lane->vector, run))
            run++;
        bool whole = size && run == size && size < v->count;
        if (!whole && !lane->scalar)
            return NO_WAY;
        args[(*count)++] = whole ? lane->vector : lane->scalar;
        cost +=
            !whole && op_of(v->m, lane->scalar) == SpvOpCompositeExtract && lane->vector ? 4 : 0;
        i += whole ? size : 1;
    }
    return cost;
}

static uint32_t plan_shuffle(const Built *v, uint32_t *args)
{
    for (uint32_t i = 0; i < v->count; i++) {
        const Lane *lane = &v->lanes[i];
        if (is_undefined(lane)) {
            args[2 + i] = UNDEFINED_LANE;
            continue;
        }
        int side = args[0] && args[0] != lane->vector;
        if (!lane->vector || (args[side] && args[side] != lane->vector))
            return NO_WAY;
        args[side] = lane->vector;
        args[2 + i] = lane->index + (side ? type_lanes(v->m, type_of(v->m, args[0])) : 0);
    }
    args[1] = args[1] ? args[1] : args[0];
    return args[0] ? 5 + v->count : NO_WAY;
}

static uint32_t plan_insert(const Built *v, uint32_t *args)
{
    for (uint32_t i = v->count; i-- > 0;) {
        const Lane *lane = &v->lanes[i];
        if (lane->scalar && (args[1] = find_base(v, i))) {
            args[0] = lane->scalar;
            args[2] = i;
            return op_of(v->m, lane->scalar) == SpvOpCompositeExtract && lane->vector ? 10 : 6;
        }
    }
    return NO_WAY;
}

/* A way to build the vector: an instruction, or with OpNop an existing value. */
typedef struct Construction {
    SpvOp op;
    uint32_t cost; /* in words, or NO_WAY */
    uint32_t count;
    uint32_t args[2 + MAX_LANES];
} Construction;

static Construction cheapest_construction(const Built *v)
{
    Construction best = {.op = SpvOpNop, .args = {find_base(v, v->count)}};
    if (best.args[0])
        return best;
    best.op = SpvOpCompositeConstruct;
    best.cost = plan_construct(v, best.args, &best.count);
    Construction shuffle = {.op = SpvOpVectorShuffle, .count = 2 + v->count};
    shuffle.cost = plan_shuffle(v, shuffle.args);
    Construction insert = {.op = SpvOpCompositeInsert, .count = 3};
    insert.cost = plan_insert(v, insert.args);
    best = shuffle.cost < best.cost ? shuffle : best;
    return insert.cost < best.cost ? insert : best;
}

Id fold_vector(Module *m, Id id)
{
    Built v = {.m = m, .type = type_of(m, id), .count = type_lanes(m, type_of(m, id))};
    if (!is_builder(m, id) || has_trait(m, v.type, TRAIT_UNCOPYABLE))
        return 0;
    Built traced = v;
    bool went_further = false;
    for (uint32_t i = 0; i < v.count; i++) {
        v.lanes[i] = lane_of_builder(m, id, i);
        traced.lanes[i] = trace(m, v.lanes[i]);
        went_further |= traced.lanes[i].vector != v.lanes[i].vector ||
                        traced.lanes[i].scalar != v.lanes[i].scalar;
    }
    /* Tracing may scatter the lanes over more sources than one instruction can take. */
    Construction best = cheapest_construction(&traced);
    if (went_further && best.cost == NO_WAY)
        best = cheapest_construction(&v);
    Args args = {best.args, best.count};
    if (best.cost == NO_WAY || inst_matches(inst_at(m, id), best.op, v.type, args))
        return 0;
    return best.op == SpvOpNop ? best.args[0] : rewritten(m, id, best.op, args);
}
