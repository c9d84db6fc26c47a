#include "passes/undefined.h"

#include "passes/effects.h"

enum { COMES_FROM_UNDEFINED = 1 }; /* in the scratch table */

enum { MOST_TRACED = 64, MOST_ROUNDS = 8 };

static bool only_moves_lanes(SpvOp op)
{
    return op == SpvOpCompositeConstruct || op == SpvOpCompositeInsert ||
           op == SpvOpCompositeExtract || op == SpvOpVectorShuffle || op == SpvOpCopyObject ||
           op == SpvOpBitcast || op == SpvOpConstantComposite || op == SpvOpSpecConstantComposite ||
           op == SpvOpCompositeConstructReplicateEXT || op == SpvOpConstantCompositeReplicateEXT;
}

static bool makes_undefined(const Inst *inst)
{
    for (uint32_t i = 2; inst->op == SpvOpVectorShuffle && i < inst->count; i++)
        if (inst->args[i] == UNDEFINED_LANE)
            return true;
    return inst->op == SpvOpUndef;
}

/* True as well once `steps`, which counts the values seen, passes the limit. */
static bool has_undefined_lane(const Module *m, Id id, uint32_t *steps)
{
    const Inst *inst = inst_at(m, id);
    if (makes_undefined(inst) || ++*steps > MOST_TRACED)
        return true;
    /* Once its unread lanes have gone, a phi of such values may be undefined on every path. */
    if (inst->op == SpvOpPhi) {
        for (uint32_t i = 0; i < inst->count; i += 2)
            if (!has_undefined_lane(m, operand(m, id, i), steps))
                return false;
        return true;
    }
    if (only_moves_lanes(inst->op))
        FOR_ID_ARGS (arg, inst)
            if (has_undefined_lane(m, resolve(m, *arg), steps))
                return true;
    return false;
}

/* Whether inlining or promoting a variable may yet show what the value is. */
static bool is_hidden(const Module *m, Id id)
{
    SpvOp op = op_of(m, id);
    SpvStorageClass storage = op == SpvOpLoad ? type_storage(m, type_of(m, operand(m, id, 0))) : 0;
    return storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate ||
           op == SpvOpFunctionCall;
}

static inline bool is_marked(const Module *m, Id id)
{
    if (!is_global(m, id))
        return m->scratch[id] & COMES_FROM_UNDEFINED;
    uint32_t steps = 0;
    bool is_undefined = op_of(m, id) != SpvOpConstant && has_undefined_lane(m, id, &steps);
    module_spend(m, steps, "tracing undefined values");
    return is_undefined;
}

/* A constant's value can reduce nearly any operation to one operand, as with x + 0 or v[0]. */
static bool needs_mark(const Job *job, Id id)
{
    const Module *m = job->m;
    const Inst *inst = inst_at(m, id);
    if (inst->op != SpvOpPhi && inst->op != SpvOpUndef && effect_of(m, id) != KIND_PURE)
        return job->stage == FIRST_STAGE && is_hidden(m, id);
    FOR_ID_ARGS (arg, inst)
        if (is_marked(m, resolve(m, *arg)))
            return true;
    return makes_undefined(inst);
}

static void mark_in_order(const Job *job, const Cfg *cfg)
{
    Module *m = job->m;
    for (uint32_t b = 0; b < cfg->count; b++)
        if (op_of(m, cfg->blocks[b].label) == SpvOpLabel)
            FOR_RING (id, m, cfg->blocks[b].label)
                m->scratch[id] |= needs_mark(job, id) ? COMES_FROM_UNDEFINED : 0;
}

static bool a_loop_phi_needs_mark(const Job *job, const Cfg *cfg)
{
    const Module *m = job->m;
    for (uint32_t b = 0; b < cfg->count; b++)
        if (is_loop_header(&cfg->blocks[b]))
            FOR_PHIS (phi, m, cfg->blocks[b].label)
                if (!is_marked(m, phi) && needs_mark(job, phi))
                    return true;
    return false;
}

/* False if marks are still coming round a loop. */
static bool mark_all(const Job *job, const Function *function)
{
    const Cfg *cfg = function->cfg;
    if (job->stage == FIRST_STAGE)
        FOR_RING (parameter, job->m, function->id)
            job->m->scratch[parameter] |= COMES_FROM_UNDEFINED;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        mark_in_order(job, cfg);
        if (!a_loop_phi_needs_mark(job, cfg))
            return true;
    }
    return false;
}

bool may_be_undefined(Undefined *undefined, Id id)
{
    const Job *job = undefined->job;
    if (is_global(job->m, id) || (job->stage != FIRST_STAGE && !job->m->has_open_constants))
        return has_undefined_lane(job->m, id, &(uint32_t){0});
    if (!undefined->has_marks)
        undefined->has_given_up = !mark_all(job, undefined->function);
    undefined->has_marks = true;
    return undefined->has_given_up || is_marked(job->m, id);
}
