/*
 * combine-lanes: compilers that work on scalars take a vector apart, do the same to each lane, and
 * build a vector of the results. One instruction on the vectors does that. Keeps the CFG. The
 * scratch table counts the uses of each value.
 */
#include "passes/combine_lanes.h"

#include "passes/fold/rules.h"

enum { MOST_ARGS = 5, DEEPEST_EXPRESSION = 4 };

/* Values that would be the lanes of one vector. */
typedef struct Scalars {
    uint32_t count;
    Id lanes[MAX_LANES];
} Scalars;

/* The OpCompositeConstruct at hand. */
typedef struct Site {
    Id label;
    const uint32_t *uses; /* indexed by id; NULL if they have not been counted */
} Site;

static uint32_t first_operand(const Inst *inst)
{
    return inst->op == SpvOpExtInst ? 2 : 0;
}

static Scalars operands_at(const Module *m, const Scalars *results, uint32_t index)
{
    Scalars operands = {.count = results->count};
    for (uint32_t i = 0; i < results->count; i++)
        operands.lanes[i] = operand(m, results->lanes[i], index);
    return operands;
}

static bool is_plain_scalar(const Module *m, Id type)
{
    return type_width(m, type) && !has_trait(m, type, TRAIT_UNCOPYABLE);
}

static bool is_same_operation(const Module *m, Id a, Id b)
{
    const Inst *left = inst_at(m, a), *right = inst_at(m, b);
    if (left->type != right->type || left->count != right->count ||
        glsl_op_of(m, a) != glsl_op_of(m, b))
        return false;
    for (uint32_t i = first_operand(left); i < left->count; i++) {
        Id type = type_of(m, operand(m, a, i));
        if (type != type_of(m, operand(m, b, i)) || !is_plain_scalar(m, type))
            return false;
    }
    return true;
}

/* Whether they are results of one operation that nothing else needs. It must stay in its block,
 * which may lie outside a loop. */
static bool are_alike(const Module *m, const Scalars *s, Site site)
{
    Id first = s->lanes[0];
    for (uint32_t i = 0; i < s->count; i++) {
        Id lane = s->lanes[i];
        if (op_of(m, lane) != op_of(m, first) || m->insts[lane].owner != site.label ||
            has_trait(m, lane, TRAITS_OWN) || (i && lane == s->lanes[i - 1]) ||
            (site.uses && site.uses[lane] != 1))
            return false;
    }
    if ((!is_lanewise(m, first) && op_of(m, first) != SpvOpBitcast) ||
        (info_of(m, first)->flags & OP_GUARDED) || m->insts[first].count > MOST_ARGS ||
        !is_plain_scalar(m, type_of(m, first)))
        return false;
    for (uint32_t i = 1; i < s->count; i++)
        if (!is_same_operation(m, first, s->lanes[i]))
            return false;
    return true;
}

static bool are_of_one_vector(const Module *m, const Scalars *s)
{
    for (uint32_t i = 0; i < s->count; i++)
        if (op_of(m, s->lanes[i]) != SpvOpCompositeExtract ||
            operand(m, s->lanes[i], 0) != operand(m, s->lanes[0], 0) ||
            (i && s->lanes[i] == s->lanes[i - 1]))
            return false;
    return type_lanes(m, type_of(m, operand(m, s->lanes[0], 0)));
}

/* Little is gained unless some operand, a few operations back, is a vector already. */
static bool are_computed_from_a_vector(const Module *m, const Scalars *s, Site site, int depth)
{
    if (depth == DEEPEST_EXPRESSION || !are_alike(m, s, site))
        return false;
    const Inst *inst = inst_at(m, s->lanes[0]);
    for (uint32_t i = first_operand(inst); i < inst->count; i++) {
        Scalars operands = operands_at(m, s, i);
        if (are_of_one_vector(m, &operands) ||
            are_computed_from_a_vector(m, &operands, site, depth + 1))
            return true;
    }
    return false;
}

/* Turns `id` into the vector of these results. */
static void compute_as_vector(Module *m, Id id, const Scalars *s, Site site, int depth)
{
    const Inst *inst = inst_at(m, s->lanes[0]);
    uint32_t args[MOST_ARGS];
    memcpy(args, inst->args, inst->count * sizeof *args);
    if (has_debug_info(m))
        debug_merge_locations(m, id, s->lanes, s->count);
    for (uint32_t i = first_operand(inst); i < inst->count; i++) {
        Scalars operands = operands_at(m, s, i);
        Id type = intern(m, SpvOpTypeVector, 0, ARGS(type_of(m, operands.lanes[0]), s->count));
        if (are_computed_from_a_vector(m, &operands, site, depth + 1)) {
            args[i] = inst_emit(m, id, SpvOpUndef, type, NO_ARGS);
            compute_as_vector(m, args[i], &operands, site, depth + 1);
        } else {
            args[i] = vector_emit(m, id, type, (Args){operands.lanes, s->count});
        }
    }
    inst_rewrite(m, id, inst->op, (Args){args, inst->count});
}

static bool find_lanes(const Module *m, Id id, Site site, Scalars *s)
{
    const Inst *inst = inst_at(m, id);
    /* What feeds an Invariant output must be treated alike in every shader. */
    if (inst->op != SpvOpCompositeConstruct || inst->count < 2 ||
        inst->count != type_lanes(m, inst->type) || has_trait(m, id, TRAITS_OWN) ||
        (m->features & FEATURE_INVARIANT))
        return false;
    s->count = inst->count;
    for (uint32_t i = 0; i < inst->count; i++)
        s->lanes[i] = operand(m, id, i);
    return are_computed_from_a_vector(m, s, site, 0);
}

bool may_combine_lanes(const Module *m, Id id)
{
    Scalars lanes;
    return find_lanes(m, id, (Site){.label = m->insts[id].owner}, &lanes);
}

static inline void count_operands(Module *m, Id id)
{
    FOR_ID_ARGS (arg, inst_at(m, id))
        m->scratch[resolve(m, *arg)]++;
}

/* Phis first and then backwards, so that most dead code does not count. Lists the constructs. */
static List count_uses(Module *m, const Cfg *cfg)
{
    List constructs = {0};
    for (uint32_t b = 0; b < cfg->count; b++)
        FOR_PHIS (phi, m, cfg->blocks[b].label)
            count_operands(m, phi);
    for (uint32_t b = cfg->count; b-- > 0;) {
        Id label = cfg->blocks[b].label;
        for (Id id = m->insts[label].prev; id != label; id = m->insts[id].prev) {
            if (op_of(m, id) == SpvOpPhi || (!m->scratch[id] && effect_of(m, id) == KIND_PURE))
                continue;
            count_operands(m, id);
            if (op_of(m, id) == SpvOpCompositeConstruct)
                list_push(m->temp, &constructs, id);
        }
    }
    return constructs;
}

void combine_lanes(Job *job, Function *function)
{
    Module *m = job->m;
    List constructs = count_uses(m, cfg_of(m, function));
    while (constructs.count && growth_budget(m)) {
        Id id = list_pop(&constructs);
        Site site = {m->insts[id].owner, m->scratch};
        Scalars lanes;
        if (find_lanes(m, id, site, &lanes))
            compute_as_vector(m, id, &lanes, site, 0);
    }
}
