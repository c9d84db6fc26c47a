/* if-conversion: an `if` whose arms only compute a little becomes OpSelect. Invalidates the CFG.
 * The scratch table marks the conditions of those. */
#include "passes/control_flow.h"
#include "passes/effects.h"
#include "passes/undefined.h"

/* Both arms will always run, so together they may cost no more than a branch does. */
enum { MOST_COST = 8, COSTLY = 4, IMPOSSIBLE = MOST_COST + 1 };

enum { IS_CONDITION = FIRST_FREE_MARK };

/* All invocations must work on a cooperative matrix together, and an index into one may be past
 * its length. */
static bool uses_cooperative_matrix(const Module *m, Id id)
{
    Id type = type_of(m, op_of(m, id) == SpvOpCompositeExtract ? operand(m, id, 0) : id);
    return has_trait(m, type, TRAIT_COOPERATIVE);
}

static uint32_t speculation_cost(const Module *m, Id id)
{
    const Inst *inst = inst_at(m, id);
    if (effect_of(m, id) != KIND_PURE ||
        (grammar_ops[inst->op].flags & (OP_GUARDED | OP_CONVERGENT)) ||
        has_trait(m, inst->type, TRAIT_UNCOPYABLE) || uses_cooperative_matrix(m, id))
        return IMPOSSIBLE;
    switch (inst->op) {
    case SpvOpMatrixTimesMatrix:
    case SpvOpMatrixTimesVector:
    case SpvOpVectorTimesMatrix:
        return IMPOSSIBLE;
    case SpvOpCompositeExtract: /* these only name registers, and many are dead */
    case SpvOpCompositeConstruct:
    case SpvOpCompositeInsert:
    case SpvOpVectorShuffle:
        return 0;
    case SpvOpFDiv: /* devices multiply by the reciprocal of a constant */
        return is_constant(m, operand(m, id, 1)) ? 1 : COSTLY;
    case SpvOpExtInst:
    case SpvOpFMod:
    case SpvOpFRem:
        return COSTLY;
    default:
        return 1;
    }
}

/* An arm is the merge block itself, or one block that goes straight there. */
static uint32_t arm_cost(const Module *m, Id arm, Id merge)
{
    if (arm == merge)
        return 0;
    Id terminator = terminator_of(m, arm);
    if (op_of(m, terminator) != SpvOpBranch || operand(m, terminator, 0) != merge)
        return IMPOSSIBLE;
    uint32_t cost = 0;
    uint64_t length = 0; /* what is free is met again in each `if` around this one */
    for (Id id = m->insts[arm].next; id != terminator && cost <= MOST_COST;
         id = m->insts[id].next, length++)
        cost += speculation_cost(m, id);
    module_spend(m, 2 * length, "nested ifs");
    return cost;
}

/* A phi may give zero on its unset path, where for a select Mesa always takes the other arm. */
static bool has_undefined_arm(Undefined *undefined, Id phi)
{
    const Module *m = undefined->job->m;
    for (uint32_t i = 0; i < m->insts[phi].count; i += 2)
        if (may_be_undefined(undefined, operand(m, phi, i)))
            return true;
    return false;
}

static bool phis_can_be_selects(Undefined *undefined, Id merge)
{
    const Module *m = undefined->job->m;
    FOR_PHIS (phi, m, merge) {
        Id type = type_of(m, phi);
        if (!type_width(m, type_scalar(m, type)) || has_trait(m, type, TRAIT_UNCOPYABLE) ||
            has_undefined_arm(undefined, phi))
            return false;
    }
    return true;
}

/* Before SPIR-V 1.4, choosing between vectors takes a vector of conditions. */
static Id condition_for(Module *m, Id phi, Id condition, Id before)
{
    uint32_t lanes = type_lanes(m, type_of(m, phi));
    if (!lanes || version_at_least(m, 4))
        return condition;
    const Id copies[MAX_LANES] = {condition, condition, condition, condition};
    Id type = intern(m, SpvOpTypeVector, 0, ARGS(type_of(m, condition), lanes));
    return inst_emit(m, before, SpvOpCompositeConstruct, type, (Args){copies, lanes});
}

/* Whether a walk may find something afterwards: a twin of what moves out of an arm, a twin of a
 * select or its condition, or logic in place of a select. */
static bool may_simplify_further(const Module *m, Id condition, const Id arms[2], Id merge)
{
    for (int side = 0; side < 2; side++)
        if (arms[side] != merge)
            FOR_RING (id, m, arms[side])
                if (!m->settled[id] && id != terminator_of(m, arms[side]))
                    return true;
    FOR_PHIS (phi, m, merge)
        if ((m->scratch[condition] & IS_CONDITION) || op_of(m, type_of(m, phi)) == SpvOpTypeBool ||
            type_lanes(m, type_of(m, phi)))
            return true;
    return false;
}

static void convert(Module *m, Id header, const Id arms[2], Id merge)
{
    Id condition = operand(m, terminator_of(m, header), 0);
    replace_by_branch(m, header, merge);
    Id end = terminator_of(m, header);
    Id last = m->insts[end].prev;
    for (int side = 0; side < 2; side++) {
        if (arms[side] == merge)
            continue;
        /* An arm's code will run even if the other is meant. */
        if (has_debug_info(m))
            debug_events_append(m, last, debug_skip_block(m, arms[side]));
        inst_remove(m, terminator_of(m, arms[side]));
        FOR_RING (id, m, arms[side]) {
            ring_unlink(m, id);
            ring_insert_before(m, end, id);
        }
        ring_remove_whole(m, arms[side]);
    }
    FOR_PHIS (phi, m, merge) {
        Id if_true = phi_value_from(m, phi, arms[0] == merge ? header : arms[0]);
        Id if_false = phi_value_from(m, phi, arms[1] == merge ? header : arms[1]);
        inst_rewrite(m, phi, SpvOpSelect,
                     ARGS(condition_for(m, phi, condition, end), if_true, if_false));
        ring_unlink(m, phi);
        ring_insert_before(m, end, phi);
        if (has_debug_info(m))
            m->sites[phi].at = m->sites[end].at;
    }
    absorb_block(m, header, merge);
}

static bool try_convert(Job *job, Undefined *undefined, Id header, const Block *merge)
{
    Module *m = job->m;
    Id terminator = terminator_of(m, header);
    Id selection = merge_of(m, header);
    if (op_of(m, selection) != SpvOpSelectionMerge ||
        op_of(m, terminator) != SpvOpBranchConditional ||
        (m->insts[selection].args[1] & SpvSelectionControlDontFlattenMask) ||
        merge->pred_count != 2 || merge->is_continue_target || is_loop_header(merge))
        return false;
    const Id arms[2] = {operand(m, terminator, 1), operand(m, terminator, 2)};
    if (arms[0] == arms[1] ||
        arm_cost(m, arms[0], merge->label) + arm_cost(m, arms[1], merge->label) > MOST_COST ||
        !phis_can_be_selects(undefined, merge->label))
        return false;
    Id condition = operand(m, terminator, 0);
    /* The few that a first stage leaves are not worth another walk. */
    if (job->stage != SECOND_STAGE && may_simplify_further(m, condition, arms, merge->label))
        job->changes |= CHANGE_RESHAPED;
    m->scratch[condition] |= IS_CONDITION;
    convert(m, header, arms, merge->label);
    return true;
}

void if_conversion(Job *job, Function *function)
{
    Module *m = job->m;
    /* The graph from before blocks were joined still serves: this needs only headers and their
     * merge blocks, and no merge block was joined to another or lost an edge. */
    if (job->previous != PASS_SET(PASS_MERGE_BLOCKS))
        remove_unreachable_blocks(m, function);
    const Cfg *cfg = function->cfg;
    Undefined undefined = {.job = job, .function = function};
    /* Taking them in the order of their merge blocks does inner ones first. */
    Id *header_of = ARENA_ZEROED(m->temp, Id, cfg->count);
    for (uint32_t b = 0; b < cfg->count; b++) {
        const Block *block = &cfg->blocks[b];
        if (block->merge != NO_BLOCK && block->reachable)
            header_of[block->merge] = block->label;
        if (header_of[b] && try_convert(job, &undefined, resolve(m, header_of[b]), block))
            cfg_invalidate(function);
    }
}
