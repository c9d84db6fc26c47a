/*
 * ccp: conditional constant propagation.
 *
 * The walk already folds constants and skips dead branches, but it has to take a loop's phis as
 * unknown. This finds those that keep their first value: it assumes that they all do, runs the loop
 * on that assumption, and goes round again with those that turned out to vary. Values only move
 * from constant to varying. The scratch table holds each instruction's constant; 0 is varying.
 */
#include "passes/control_flow.h"
#include "passes/fold/evaluate.h"

enum { MOST_EVALUATED_OPERANDS = 8, MOST_VISITS = 12 };

typedef struct Flow {
    bool reached;
    bool went_round; /* a loop header: its back edge can be taken */
    uint8_t visits;  /* capped, so that the time stays linear */
    Id sole_target;
} Flow;

typedef struct Propagation {
    Module *m;
    const Cfg *cfg;
    Flow *flow;
} Propagation;

static Id constant_of(const Module *m, Id id)
{
    return is_constant(m, id) ? id : m->scratch[id];
}

/* A counter varies for sure, and is by far the commonest loop phi. */
static bool is_counter(const Module *m, Id phi)
{
    for (uint32_t i = 0; i < m->insts[phi].count; i += 2) {
        Id step = operand(m, phi, i);
        SpvOp op = op_of(m, step);
        if ((op == SpvOpIAdd || op == SpvOpISub || op == SpvOpFAdd) && operand(m, step, 0) == phi)
            return true;
    }
    return false;
}

static bool takes_a_constant(const Module *m, Id phi)
{
    for (uint32_t i = 0; i < m->insts[phi].count; i += 2)
        if (is_constant(m, operand(m, phi, i)))
            return true;
    return false;
}

static bool has_candidate(const Module *m, const Cfg *cfg, uint32_t header)
{
    for (uint32_t b = header; b < cfg->blocks[header].merge; b++) {
        if (!is_loop_header(&cfg->blocks[b]))
            continue;
        FOR_PHIS (phi, m, cfg->blocks[b].label)
            if (takes_a_constant(m, phi) && !is_counter(m, phi))
                return true;
    }
    return false;
}

static bool edge_is_taken(const Propagation *p, uint32_t pred, uint32_t b)
{
    const Flow *from = &p->flow[pred];
    if (pred >= b)
        return p->flow[b].went_round;
    return from->reached && (!from->sole_target || from->sole_target == p->cfg->blocks[b].label);
}

static Id meet(const Propagation *p, uint32_t b, Id phi)
{
    const Module *m = p->m;
    Id value = 0;
    for (uint32_t i = 0; i < m->insts[phi].count; i += 2) {
        if (!edge_is_taken(p, m->position[operand(m, phi, i + 1)], b))
            continue;
        Id incoming = constant_of(m, operand(m, phi, i));
        if (!incoming || (value && incoming != value))
            return 0;
        value = incoming;
    }
    return value;
}

static Id run_select(const Module *m, Id id)
{
    uint64_t condition = 0;
    Id if_true = constant_of(m, operand(m, id, 1));
    Id if_false = constant_of(m, operand(m, id, 2));
    if (constant_bits(m, constant_of(m, operand(m, id, 0)), &condition))
        return condition ? if_true : if_false;
    return if_true == if_false ? if_true : 0;
}

static Id run_instruction(Module *m, Id id)
{
    const Inst *inst = inst_at(m, id);
    uint32_t args[MOST_EVALUATED_OPERANDS];
    if (inst->count > MOST_EVALUATED_OPERANDS || !inst->type)
        return 0;
    if (inst->op == SpvOpSelect)
        return run_select(m, id);
    FOR_ID_ARGS (arg, inst)
        if (*arg != m->glsl_import && !constant_of(m, resolve(m, *arg)))
            return 0;
    memcpy(args, inst->args, inst->count * sizeof *args);
    FOR_ID_ARGS (arg, inst)
        if (*arg != m->glsl_import)
            args[arg - inst->args] = constant_of(m, resolve(m, *arg));
    return can_evaluate(m, id) ? evaluate(m, inst->op, inst->type, (Args){args, inst->count}) : 0;
}

static bool gives_up_an_assumption(Propagation *p, uint32_t header)
{
    Module *m = p->m;
    bool gave_up = false;
    FOR_PHIS (phi, m, p->cfg->blocks[header].label) {
        module_spend(m, m->insts[phi].count, "the phis of loops");
        if (m->scratch[phi] && meet(p, header, phi) != m->scratch[phi]) {
            m->scratch[phi] = 0;
            gave_up = true;
        }
    }
    return gave_up;
}

/* Gives the block to run next. */
static uint32_t run_block(Propagation *p, uint32_t b)
{
    Module *m = p->m;
    const Block *block = &p->cfg->blocks[b];
    FOR_RING (id, m, block->label) {
        if (op_of(m, id) != SpvOpPhi)
            m->scratch[id] = run_instruction(m, id);
        else if (!p->flow[b].went_round || m->scratch[id])
            m->scratch[id] = is_loop_header(block) && is_counter(m, id) ? 0 : meet(p, b, id);
    }
    Id terminator = terminator_of(m, block->label);
    Id target = block->succ_count
                    ? known_target(m, terminator, constant_of(m, operand(m, terminator, 0)))
                    : 0;
    p->flow[b].sole_target = target;
    uint32_t next = b + 1;
    for (uint32_t s = 0; s < block->succ_count; s++) {
        uint32_t succ = block->succs[s];
        if (target && p->cfg->blocks[succ].label != target)
            continue;
        p->flow[succ].reached = true;
        if (succ <= b) {
            p->flow[succ].went_round = true;
            next = gives_up_an_assumption(p, succ) ? succ : next;
        }
    }
    return next;
}

/* Runs an outermost loop until its assumptions hold. False if that takes too long. */
static bool run_loop(Propagation *p, uint32_t header)
{
    const Block *block = &p->cfg->blocks[header];
    for (uint32_t i = 0; i < block->pred_count && block->preds[i] < header; i++)
        p->flow[block->preds[i]].reached = true;
    p->flow[header].reached = true;
    for (uint32_t b = header; b < block->merge; b = p->flow[b].reached ? run_block(p, b) : b + 1)
        if (p->flow[b].visits++ == MOST_VISITS || !growth_budget(p->m))
            return false;
    return true;
}

static bool replace_constant_phis(Module *m, const Cfg *cfg, uint32_t header)
{
    bool changed = false;
    for (uint32_t b = header; b < cfg->blocks[header].merge; b++) {
        FOR_PHIS (phi, m, cfg->blocks[b].label) {
            if (m->scratch[phi] && type_of(m, m->scratch[phi]) == type_of(m, phi)) {
                inst_replace(m, phi, m->scratch[phi]);
                changed = true;
            }
        }
    }
    return changed;
}

static bool replace_invariant_phis(Module *m, Function *function)
{
    const Cfg *cfg = cfg_of(m, function);
    Propagation p = {m, cfg, ARENA_ZEROED(m->temp, Flow, cfg->count)};
    bool changed = false;
    for (uint32_t b = 0; cfg->loop_count && b < cfg->count;) {
        const Block *block = &cfg->blocks[b];
        if (is_loop_header(block) && block->reachable && has_candidate(m, cfg, b)) {
            if (!run_loop(&p, b))
                break;
            changed |= replace_constant_phis(m, cfg, b);
        }
        b = is_loop_header(block) ? block->merge : b + 1;
    }
    return changed;
}

void propagate_constants(Job *job)
{
    Module *m = job->m;
    FOR_FUNCTIONS (function, m)
        if (replace_invariant_phis(m, function))
            job->changes |= CHANGE_PHI_CONSTANT;
    /* In the default pipeline a walk comes next in any case. */
    if (!job->in_default_pipeline) {
        module_clear_scratch(m);
        simplify(job);
    }
}
