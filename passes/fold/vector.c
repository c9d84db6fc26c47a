/* Finds where each lane of a built vector comes from, and builds it the cheapest way. */
#include "passes/fold/evaluate.h"
#include "passes/fold/rules.h"

enum { DEEPEST_TRACE = 6 };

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

static inline void find_shuffled_lanes(const Module *m, Id shuffle, Lane *lanes)
{
    const Inst *inst = inst_at(m, shuffle);
    Id left = operand(m, shuffle, 0), right = operand(m, shuffle, 1);
    uint32_t left_count = type_lanes(m, type_of(m, left));
    uint32_t total = left_count + type_lanes(m, type_of(m, right));
    for (uint32_t i = 0; i < MAX_LANES && 2 + i < inst->count; i++) {
        uint32_t index = inst->args[2 + i];
        bool is_left = index < left_count;
        if (index < total)
            lanes[i] = (Lane){0, is_left ? left : right, is_left ? index : index - left_count};
    }
}

static inline void find_constructed_lanes(const Module *m, Id construct, Lane *lanes)
{
    uint32_t found = 0;
    for (uint32_t i = 0; i < m->insts[construct].count && found < MAX_LANES; i++) {
        Id part = operand(m, construct, i);
        uint32_t count = type_lanes(m, type_of(m, part));
        if (!count)
            lanes[found++] = lane_of_scalar(m, part);
        for (uint32_t index = 0; index < count && found < MAX_LANES; index++)
            lanes[found++] = (Lane){0, part, index};
    }
}

/* One step back, from each lane of a builder to its operand. */
static void find_lanes(const Module *m, Id builder, Lane lanes[MAX_LANES])
{
    const Inst *inst = inst_at(m, builder);
    memset(lanes, 0, MAX_LANES * sizeof *lanes);
    if (inst->op == SpvOpVectorShuffle) {
        find_shuffled_lanes(m, builder, lanes);
    } else if (inst->op == SpvOpCompositeConstruct) {
        find_constructed_lanes(m, builder, lanes);
    } else {
        Id base = operand(m, builder, 1);
        for (uint32_t i = 0; i < MAX_LANES; i++)
            lanes[i] = (Lane){0, base, i};
        if (inst->args[2] < MAX_LANES)
            lanes[inst->args[2]] = lane_of_scalar(m, operand(m, builder, 0));
    }
}

/* Takes the lanes that have a bit in `open` one step back, and gives those that moved. */
static inline uint32_t step_back(Built *v, uint32_t open)
{
    Lane behind[MAX_LANES];
    Id source = 0; /* neighbours mostly share it */
    bool leads_on = false;
    for (uint32_t rest = open; rest; rest &= rest - 1) {
        Lane *lane = &v->lanes[__builtin_ctz(rest)];
        if (!lane->scalar && lane->vector != source) {
            source = lane->vector;
            leads_on = is_builder(v->m, source);
            if (leads_on)
                find_lanes(v->m, source, behind);
        }
        if (!lane->scalar && leads_on) {
            *lane = behind[lane->index];
            continue;
        }
        open &= ~(rest & -rest);
        if (!lane->scalar && lane->vector && is_global(v->m, lane->vector))
            lane->scalar = constant_member(v->m, lane->vector, lane->index);
    }
    return open;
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

Id fold_vector(Module *m, Id id)
{
    Built v = {.m = m, .type = type_of(m, id), .count = type_lanes(m, type_of(m, id))};
    if (!is_builder(m, id) || has_trait(m, v.type, TRAIT_UNCOPYABLE))
        return 0;
    find_lanes(m, id, v.lanes);
    Built traced = v;
    uint32_t open = (1U << v.count) - 1;
    for (int depth = 0; open && depth < DEEPEST_TRACE; depth++)
        open = step_back(&traced, open);
    /* Tracing may scatter the lanes over more sources than one instruction can take. */
    Construction best = cheapest_construction(&traced);
    if (best.cost == NO_WAY)
        best = cheapest_construction(&v);
    Args args = {best.args, best.count};
    if (best.cost == NO_WAY || inst_matches(inst_at(m, id), best.op, v.type, args))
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
