/*
 * The folding rules. The simplifying walk applies them to an instruction whose operands are already
 * as simple as they get.
 *
 * A rule returns 0 if it does not apply, the instruction's own id if it rewrote it in place, or
 * else the value that replaces it. It keeps the type and the exact result, and always moves
 * towards something simpler, so that folding ends.
 *
 * To a rule, OpUndef is a value like any other, and not a licence to pick one. Games read what they
 * never set, and work because the driver makes it zero.
 */
#ifndef SPVCACHE_PASSES_FOLD_RULES_H
#define SPVCACHE_PASSES_FOLD_RULES_H

#include "passes/effects.h"
#include "passes/memory.h"

Id fold_access_chain(Module *m, Id id);
Id fold_aggregate(Module *m, Id id);
Id fold_copy(Module *m, Id id);
Id fold_identity(Module *m, Id id);
Id fold_matrix(Module *m, Id id);
Id fold_pattern(Module *m, Id id);
Id fold_splats(Module *m, Id id);
Id fold_vector(Module *m, Id id);

static inline bool is_builder_op(SpvOp op)
{
    return op == SpvOpCompositeConstruct || op == SpvOpCompositeInsert || op == SpvOpVectorShuffle;
}

/* Builds a vector of these resolved scalars, the cheapest way. */
Id vector_emit(Module *m, Id before, Id type, Args lanes);

/* `steps_left` bounds how far the extracts of one walk follow chains of inserts. */
Id fold_extract(Module *m, Id id, uint32_t *steps_left);

/* The operand that composite `id` has in each of its `lanes`, or 0. */
static inline Id repeated_operand(const Module *m, Id id, uint32_t lanes)
{
    if (m->insts[id].count != lanes)
        return 0;
    for (uint32_t i = 1; i < lanes; i++)
        if (operand(m, id, i) != operand(m, id, 0))
            return 0;
    return operand(m, id, 0);
}

/* Changes `id` in place. A regrouped sum may overflow where the old one did not. */
static inline Id rewritten(Module *m, Id id, SpvOp op, Args args)
{
    decorations_remove(m, id, TRAIT_NO_WRAP);
    inst_rewrite(m, id, op, args);
    return id;
}

/* The result is `value`, whose type may differ in signedness. */
static inline Id as_own_type(Module *m, Id id, Id value)
{
    return type_of(m, value) == type_of(m, id) ? value
                                               : rewritten(m, id, SpvOpBitcast, ARGS(value));
}

/* Whether float arithmetic `id` may be skipped in favour of its operand `value`. If only
 * `id` forbids contraction, it is what keeps `value` from being fused with its users. */
static inline bool can_bypass(const Module *m, Id id, Id value)
{
    return !has_trait(m, id, TRAIT_NO_CONTRACTION) || has_trait(m, value, TRAIT_NO_CONTRACTION) ||
           op_of(m, value) == SpvOpLoad;
}

#endif
