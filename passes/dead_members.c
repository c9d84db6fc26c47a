/*
 * vector-dce and eliminate-dead-inserts: finds which lanes of each vector, and which members of
 * each other composite, are ever used, and cuts off what only feeds the rest. Keeps the CFG. The
 * scratch table holds a bit for each member; members past the 31st share the last bit.
 */
#include "passes/dead_members.h"

#include "ir/operands.h"
#include "passes/fold/rules.h"

#define ALL_MEMBERS UINT32_MAX

enum { DEEPEST_SEARCH = 32, MOST_HIDDEN = 16 };

typedef struct Demand {
    Module *m;
    List work;
    bool revisits; /* what gains a demand has been passed already, and goes on the work list */
} Demand;

static uint32_t member_bit(uint32_t index)
{
    return 1U << (index < 31 ? index : 31);
}

static inline void demand(Demand *d, Id id, uint32_t members)
{
    Module *m = d->m;
    id = resolve(m, id);
    if (d->revisits && (members & ~m->scratch[id]) && !is_global(m, id))
        list_push(m->temp, &d->work, id);
    m->scratch[id] |= members;
}

__attribute__((always_inline)) static inline void demand_whole_operands(Demand *d, const Inst *inst)
{
    uint32_t *wanted = d->m->scratch;
    if (has_few_ids(inst) && !d->revisits && !uses_replaced(d->m, inst)) {
        FewIds ids = few_ids(inst);
        wanted[*ids.first] = wanted[*ids.middle] = wanted[*ids.last] = ALL_MEMBERS;
        return;
    }
    FOR_ID_ARGS (arg, inst)
        demand(d, *arg, ALL_MEMBERS);
}

static uint32_t members_of_base(const Module *m, const Inst *insert, uint32_t wanted)
{
    uint32_t count = type_member_count(m, insert->type);
    if (count && count < 31)
        wanted &= member_bit(count) - 1;
    bool overwrites = insert->count == 3 && insert->args[2] < 31;
    return overwrites ? wanted & ~member_bit(insert->args[2]) : wanted;
}

/* The lanes that a shuffle's wanted lanes take from its first or second vector. */
static uint32_t lanes_of_source(const Module *m, Id shuffle, int side, uint32_t wanted)
{
    const Inst *inst = inst_at(m, shuffle);
    uint32_t first = type_member_count(m, type_of(m, operand(m, shuffle, 0)));
    uint32_t lanes = 0;
    for (uint32_t i = 2; i < inst->count; i++) {
        uint32_t lane = inst->args[i];
        if ((wanted & member_bit(i - 2)) && lane != UNDEFINED_LANE && (lane >= first) == side)
            lanes |= member_bit(side ? lane - first : lane);
    }
    return lanes;
}

/* What is wanted of the part of a construct that starts at member `*at`, which moves past it. */
static uint32_t members_of_part(const Module *m, Id construct, uint32_t wanted, Id part,
                                uint32_t *at)
{
    uint32_t first = *at;
    uint32_t lanes = type_lanes(m, type_of(m, construct)) ? type_lanes(m, type_of(m, part)) : 0;
    *at += lanes ? lanes : 1;
    if (!type_member_count(m, type_of(m, construct)))
        return ALL_MEMBERS; /* one part fills a whole cooperative matrix */
    if (lanes && first < 31)
        return wanted >> first & ((1U << lanes) - 1);
    return wanted & member_bit(first) ? ALL_MEMBERS : 0;
}

static bool moves_members(SpvOp op)
{
    return op == SpvOpVectorShuffle || op == SpvOpCompositeConstruct ||
           op == SpvOpCompositeExtract || op == SpvOpCompositeInsert;
}

static void trace_members(Demand *d, Id id)
{
    Module *m = d->m;
    const Inst *inst = inst_at(m, id);
    uint32_t wanted = m->scratch[id];
    uint32_t at = 0;
    if (inst->op == SpvOpCompositeExtract) {
        demand(d, inst->args[0], inst->count > 1 ? member_bit(inst->args[1]) : ALL_MEMBERS);
    } else if (inst->op == SpvOpCompositeInsert) {
        bool has_path = inst->count > 2;
        demand(d, inst->args[0],
               !has_path || (wanted & member_bit(inst->args[2])) ? ALL_MEMBERS : 0);
        demand(d, inst->args[1], has_path ? members_of_base(m, inst, wanted) : ALL_MEMBERS);
    } else if (inst->op == SpvOpVectorShuffle) {
        for (int side = 0; side < 2; side++)
            demand(d, inst->args[side], lanes_of_source(m, id, side, wanted));
    } else {
        FOR_ID_ARGS (part, inst)
            demand(d, *part, members_of_part(m, id, wanted, resolve(m, *part), &at));
    }
}

static bool hands_lanes_on(const Module *m, Id id)
{
    return type_lanes(m, type_of(m, id)) && is_lanewise(m, id) &&
           !(info_of(m, id)->flags & OP_GUARDED);
}

__attribute__((always_inline)) static inline void trace(Demand *d, Id id)
{
    Module *m = d->m;
    const Inst *inst = inst_at(m, id);
    uint32_t wanted = m->scratch[id];
    if (moves_members(inst->op)) {
        trace_members(d, id);
    } else if (wanted == ALL_MEMBERS || (inst->op != SpvOpPhi && !hands_lanes_on(m, id))) {
        demand_whole_operands(d, inst);
    } else {
        FOR_ID_ARGS (arg, inst) {
            bool same = inst->op == SpvOpPhi || type_lanes(m, type_of(m, resolve(m, *arg)));
            demand(d, *arg, same ? wanted : ALL_MEMBERS);
        }
    }
}

static void trim_insert(Module *m, Id id, uint32_t wanted)
{
    Inst *inst = inst_at(m, id);
    Id base = operand(m, id, 1);
    if (!(wanted & member_bit(inst->args[2])))
        inst_replace(m, id, base);
    else if (!members_of_base(m, inst, wanted) && !is_global(m, base))
        inst->args[1] = intern_undef(m, inst->type);
}

/* Lanes that nobody reads take what costs nothing: a lane of the vector that is needed anyway. */
static void trim_shuffle(Module *m, Id id, uint32_t wanted)
{
    Inst *inst = inst_at(m, id);
    bool needs_first = lanes_of_source(m, id, 0, wanted) != 0;
    if (needs_first == (lanes_of_source(m, id, 1, wanted) != 0) ||
        operand(m, id, 0) == operand(m, id, 1))
        return;
    Id source = operand(m, id, needs_first ? 0 : 1);
    uint32_t offset = needs_first ? 0 : type_member_count(m, type_of(m, operand(m, id, 0)));
    uint32_t lanes = type_member_count(m, type_of(m, source));
    for (uint32_t i = 2; i < inst->count; i++) {
        if (!(wanted & member_bit(i - 2)))
            inst->args[i] = i - 2 < lanes ? i - 2 : 0;
        else if (inst->args[i] != UNDEFINED_LANE)
            inst->args[i] -= offset;
    }
    inst->args[0] = inst->args[1] = source;
}

/* As members_of_part(), `*at` moves past the part. */
static bool is_unused_part(const Module *m, Id construct, Id part, uint32_t *at)
{
    return !members_of_part(m, construct, m->scratch[construct], part, at) && !m->scratch[part] &&
           !is_global(m, part);
}

static void trim_construct(Module *m, Id id)
{
    uint32_t at = 0;
    FOR_ID_ARGS (arg, inst_at(m, id))
        if (is_unused_part(m, id, resolve(m, *arg), &at))
            *arg = intern_undef(m, type_of(m, resolve(m, *arg)));
}

static void trim(Module *m, Id id)
{
    uint32_t wanted = m->scratch[id];
    if (op_of(m, id) == SpvOpCompositeInsert)
        trim_insert(m, id, wanted);
    else if (wanted && op_of(m, id) == SpvOpVectorShuffle)
        trim_shuffle(m, id, wanted);
    else if (wanted)
        trim_construct(m, id);
}

static inline bool can_trim(const Job *job, Id id)
{
    const Inst *inst = inst_at(job->m, id);
    if (inst->op == SpvOpCompositeInsert ? inst->count < 3
        : inst->op == SpvOpVectorShuffle ? inst->args[0] == inst->args[1]
                                         : inst->op != SpvOpCompositeConstruct)
        return false;
    if (!type_member_count(job->m, inst->type) || has_trait(job->m, inst->type, TRAIT_UNCOPYABLE))
        return false;
    if (inst->op == SpvOpCompositeInsert && pass_set_has(job->active, PASS_DEAD_INSERTS))
        return true;
    return pass_set_has(job->active, PASS_VECTOR_DCE) && type_lanes(job->m, inst->type);
}

/* Even a division whose result is unused must not be left with an undefined divisor. */
static inline bool needs_whole_operands(const Module *m, Id id)
{
    return op_of(m, id) != SpvOpPhi &&
           ((info_of(m, id)->flags & OP_GUARDED) || effect_of(m, id) != KIND_PURE);
}

/* Whether its members come from different values, directly or through operations on each lane. */
static bool is_made_of_parts(Module *m, Id id, int depth)
{
    const Inst *inst = inst_at(m, id);
    if (inst->op == SpvOpCompositeConstruct)
        return inst->count && !repeated_operand(m, id, inst->count);
    if (inst->op == SpvOpCompositeInsert || depth == DEEPEST_SEARCH ||
        (inst->op == SpvOpVectorShuffle && operand(m, id, 0) != operand(m, id, 1)))
        return true;
    bool leads_on = inst->op == SpvOpPhi ? type_member_count(m, inst->type)
                                         : inst->op == SpvOpVectorShuffle || hands_lanes_on(m, id);
    if (!leads_on || m->scratch[id])
        return false;
    m->scratch[id] = true;
    FOR_ID_ARGS (arg, inst)
        if (is_made_of_parts(m, resolve(m, *arg), depth + 1))
            return true;
    return false;
}

bool takes_from_parts(Module *m, Id id)
{
    const Inst *inst = inst_at(m, id);
    if (inst->op != SpvOpVectorShuffle)
        return is_made_of_parts(m, inst->args[inst->op == SpvOpCompositeInsert], 0);
    return is_made_of_parts(m, inst->args[0], 0) || is_made_of_parts(m, inst->args[1], 0);
}

/* Backwards, so that only what comes round a loop has to be looked at twice. Gives what may be
 * trimmed, last first. */
static List find_demands(const Job *job, const Cfg *cfg)
{
    Module *m = job->m;
    Demand d = {.m = m};
    List candidates = {0};
    for (uint32_t b = cfg->count; b-- > 0;) {
        const Block *block = &cfg->blocks[b];
        bool looks_back = is_loop_header(block) || cfg->structured_count < cfg->count;
        for (Id id = m->insts[block->label].prev; id != block->label; id = m->insts[id].prev) {
            m->scratch[id] |= needs_whole_operands(m, id) ? ALL_MEMBERS : 0;
            d.revisits = looks_back && op_of(m, id) == SpvOpPhi;
            if (moves_members(op_of(m, id)) && can_trim(job, id))
                list_push(m->temp, &candidates, id);
            if (m->scratch[id])
                trace(&d, id);
        }
    }
    d.revisits = true;
    while (d.work.count)
        trace(&d, list_pop(&d.work));
    return candidates;
}

/* The members that trimming may leave wrong in a value, as `position` says for the time being. */
static uint32_t spoiled_members(const Module *m, Id id)
{
    uint32_t count = type_member_count(m, type_of(m, id));
    uint32_t all = count && count < 31 ? member_bit(count) - 1 : ALL_MEMBERS;
    return is_in_block(m, id) && m->position[id] ? all & ~m->scratch[id] : 0;
}

static bool may_be_trimmed(const Job *job, Id id)
{
    const Module *m = job->m;
    if (!moves_members(op_of(m, id)) || !can_trim(job, id))
        return false;
    if (op_of(m, id) != SpvOpCompositeConstruct)
        return true;
    uint32_t at = 0;
    FOR_ID_ARGS (arg, inst_at(m, id))
        if (is_unused_part(m, id, resolve(m, *arg), &at))
            return true;
    return false;
}

static bool may_be_spoiled(const Job *job, const Block *block, Id id)
{
    const Module *m = job->m;
    if (op_of(m, id) == SpvOpPhi ? is_loop_header(block) : may_be_trimmed(job, id))
        return true;
    FOR_ID_ARGS (arg, inst_at(m, id))
        if (spoiled_members(m, resolve(m, *arg)))
            return true;
    return false;
}

static bool find_unspoiled_value(const void *context, Id id, DebugValue *value)
{
    const Module *m = context;
    value->id = id;
    if (is_global(m, id) || !is_present(m, id))
        return is_global(m, id);
    uint32_t spoiled = spoiled_members(m, id);
    if (spoiled && (!m->scratch[id] || spoiled >> MOST_HIDDEN))
        return false;
    for (; spoiled; spoiled &= spoiled - 1) {
        uint32_t index = __builtin_ctz(spoiled);
        DebugValue type = {.id = type_member(m, type_of(m, id), index)};
        const DebugValue args[] = {
            debug_recipe(m, SpvOpUndef, type, 0, NULL, 0), *value, {.id = index}};
        *value =
            debug_recipe(m, SpvOpCompositeInsert, (DebugValue){.id = type_of(m, id)}, 2, args, 3);
    }
    return true;
}

/* A variable must not show what will stand in for the members that no code uses. */
static void hide_spoiled_members(const Job *job, const Cfg *cfg)
{
    Module *m = job->m;
    for (uint32_t b = 0; b < cfg->count; b++)
        FOR_RING (id, m, cfg->blocks[b].label)
            m->position[id] =
                m->scratch[id] != ALL_MEMBERS && may_be_spoiled(job, &cfg->blocks[b], id);
    DebugMap map = {m, m, find_unspoiled_value, m};
    for (uint32_t b = 0; b < cfg->count; b++)
        debug_map_block(&map, cfg->blocks[b].label);
}

void eliminate_dead_members(Job *job, Function *function)
{
    const Cfg *cfg = cfg_of(job->m, function);
    List candidates = find_demands(job, cfg);
    if (has_debug_info(job->m) && candidates.count)
        hide_spoiled_members(job, cfg);
    while (candidates.count)
        trim(job->m, list_pop(&candidates));
}
