/* Finds where each lane of a built vector comes from, and builds it the cheapest way. */
#include "passes/fold/evaluate.h"
#include "passes/fold/rules.h"

enum { DEEPEST_TRACE = 7 };

/* In words. A shuffle costs more, and so does a construct of more than three parts. */
enum { INSERT_COST = 6 };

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

static inline bool is_builder(const Module *m, Id id)
{
    const Inst *inst = inst_at(m, id);
    return is_builder_op(inst->op) && (inst->op != SpvOpCompositeInsert || inst->count == 3) &&
           !has_trait(m, id, TRAIT_NON_UNIFORM | TRAIT_OTHER);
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

static inline Lane shuffled_lane(const Module *m, const Inst *shuffle, uint32_t index)
{
    uint32_t picked = 2 + index < shuffle->count ? shuffle->args[2 + index] : UNDEFINED_LANE;
    for (int side = 0; side < 2; side++) {
        Id vector = resolve(m, shuffle->args[side]);
        uint32_t count = type_lanes(m, type_of(m, vector));
        if (picked < count)
            return (Lane){0, vector, picked};
        picked -= count;
    }
    return (Lane){0};
}

static inline Lane constructed_lane(const Module *m, const Inst *construct, uint32_t index)
{
    if (construct->count == type_lanes(m, construct->type) && index < construct->count)
        return lane_of_scalar(m, resolve(m, construct->args[index]));
    for (uint32_t i = 0; i < construct->count; i++) {
        Id part = resolve(m, construct->args[i]);
        uint32_t count = type_lanes(m, type_of(m, part));
        if (index < count)
            return (Lane){0, part, index};
        if (index == 0)
            return lane_of_scalar(m, part);
        index -= count ? count : 1;
    }
    return (Lane){0};
}

/* One step back, from a lane of a builder to its operand. */
static inline Lane lane_behind(const Module *m, Id builder, uint32_t index)
{
    const Inst *inst = inst_at(m, builder);
    if (inst->op == SpvOpVectorShuffle)
        return shuffled_lane(m, inst, index);
    if (inst->op == SpvOpCompositeConstruct)
        return constructed_lane(m, inst, index);
    return index == inst->args[2] ? lane_of_scalar(m, resolve(m, inst->args[0]))
                                  : (Lane){0, resolve(m, inst->args[1]), index};
}

static void trace_lanes(Built *v, Id builder, int most_steps)
{
    Module *m = v->m;
    for (uint32_t i = 0; i < v->count; i++) {
        Lane lane = {0, builder, i};
        int steps = 0;
        do
            lane = lane_behind(m, lane.vector, lane.index);
        while (++steps < most_steps && !lane.scalar && is_builder(m, lane.vector));
        if (steps < most_steps && !lane.scalar && lane.vector && is_global(m, lane.vector))
            lane.scalar = constant_member(m, lane.vector, lane.index);
        v->lanes[i] = lane;
    }
}

static bool is_undefined(const Lane *lane)
{
    return !lane->scalar && !lane->vector;
}

static bool is_in_place(const Lane *lane, Id vector, uint32_t index)
{
    return lane->vector == vector && lane->index == index;
}

/* A bit for each lane that `base` does not have in place; all of them unless it has the same type.
 */
static inline uint32_t lanes_to_insert(const Built *v, Id base)
{
    if (type_of(v->m, base) != v->type)
        return UINT32_MAX;
    uint32_t lanes = 0;
    for (uint32_t i = 0; i < v->count; i++)
        lanes |= (uint32_t)!is_in_place(&v->lanes[i], base, i) << i;
    return lanes;
}

/* An extract that is needed only to build the vector costs this many words. */
static uint32_t extract_cost(const Lane *lane, const Module *m)
{
    return lane->vector && op_of(m, lane->scalar) == SpvOpCompositeExtract ? 4 : 0;
}

/* As whole vectors and scalars. Gives the words that it costs, counting the extracts it needs. */
static uint32_t plan_construct(const Built *v, uint32_t *args, uint32_t *count)
{
    uint32_t cost = 3;
    for (uint32_t i = 0; i < v->count; cost++) {
        const Lane *lane = &v->lanes[i];
        uint32_t size = lane->index ? 0 : type_lanes(v->m, type_of(v->m, lane->vector));
        uint32_t run = 0;
        while (run < size && i + run < v->count && is_in_place(lane + run, lane->vector, run))
            run++;
        bool whole = size && run == size && size < v->count;
        if (!whole && !lane->scalar)
            return NO_WAY;
        args[(*count)++] = whole ? lane->vector : lane->scalar;
        cost += whole ? 0 : extract_cost(lane, v->m);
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

/* `lanes` are those that `base` lacks. */
static inline uint32_t plan_insert(const Built *v, Id base, uint32_t lanes, uint32_t *args)
{
    if (!lanes || (lanes & (lanes - 1)))
        return NO_WAY;
    const Lane *lane = &v->lanes[__builtin_ctz(lanes)];
    args[0] = lane->scalar;
    args[1] = base;
    args[2] = lane - v->lanes;
    return lane->scalar ? INSERT_COST + extract_cost(lane, v->m) : NO_WAY;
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
    Id first = v->lanes[0].vector, second = v->lanes[1].vector;
    uint32_t missing = lanes_to_insert(v, first);
    if (!missing)
        return (Construction){.op = SpvOpNop, .args = {first}};
    Construction best = {.op = SpvOpCompositeConstruct};
    best.cost = plan_construct(v, best.args, &best.count);
    if (best.cost <= INSERT_COST)
        return best;
    Construction shuffle = {.op = SpvOpVectorShuffle, .count = 2 + v->count};
    shuffle.cost = plan_shuffle(v, shuffle.args);
    best = shuffle.cost < best.cost ? shuffle : best;
    /* An insert leaves one of the first two lanes in place. */
    Construction insert = {.op = SpvOpCompositeInsert, .count = 3};
    insert.cost = plan_insert(v, first, missing, insert.args);
    if (insert.cost == NO_WAY && second != first)
        insert.cost = plan_insert(v, second, lanes_to_insert(v, second), insert.args);
    return insert.cost < best.cost ? insert : best;
}

/* The commonest builder, of which nothing simpler can be made. */
static inline bool is_plain_swizzle(const Module *m, const Inst *inst)
{
    Id source = inst->args[0];
    if (inst->op != SpvOpVectorShuffle || source != inst->args[1] || is_global(m, source) ||
        is_builder_op(op_of(m, source)))
        return false;
    uint32_t count = inst->count - 2U, available = type_lanes(m, type_of(m, source));
    bool fits = count <= available, changes = count < available;
    for (uint32_t i = 0; i < count; i++) {
        fits &= inst->args[2 + i] < available;
        changes |= inst->args[2 + i] != i;
    }
    return fits && changes;
}

Id fold_vector(Module *m, Id id)
{
    const Inst *inst = inst_at(m, id);
    if (!is_builder(m, id) || has_trait(m, inst->type, TRAIT_UNCOPYABLE) ||
        is_plain_swizzle(m, inst))
        return 0;
    Built v = {.m = m, .type = inst->type, .count = type_lanes(m, inst->type)};
    trace_lanes(&v, id, DEEPEST_TRACE);
    Construction best = cheapest_construction(&v);
    /* Tracing may scatter the lanes over more sources than one instruction can take. */
    if (best.cost == NO_WAY) {
        trace_lanes(&v, id, 1);
        best = cheapest_construction(&v);
    }
    Args args = {best.args, best.count};
    if (best.cost == NO_WAY || inst_matches(inst, best.op, v.type, args))
        return 0;
    return best.op == SpvOpNop ? best.args[0] : rewritten(m, id, best.op, args);
}

Id vector_emit(Module *m, Id before, Id type, Args lanes)
{
    Id id = inst_emit(m, before, SpvOpCompositeConstruct, type, lanes);
    Id cheaper = operands_are_constant(m, inst_at(m, id))
                     ? evaluate(m, SpvOpCompositeConstruct, type, lanes)
                     : fold_vector(m, id);
    if (!cheaper || cheaper == id)
        return id;
    inst_remove(m, id);
    return cheaper;
}
