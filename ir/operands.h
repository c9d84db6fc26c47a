/*
 * Looking at an instruction's operands without a loop. Where a loop over them ends is a branch that
 * the processor cannot foresee, and that costs more than looking at one of them twice.
 */
#ifndef SPVCACHE_IR_OPERANDS_H
#define SPVCACHE_IR_OPERANDS_H

#include "ir/module.h"

/* Whether its ids are the first one, two or three args, as they mostly are. */
static inline bool has_few_ids(const Inst *inst)
{
    return ((inst->id_end - 1U) | (uint32_t)inst->holes << 2) < 3;
}

/* These three are then all of them. */
typedef struct FewIds {
    Id *first, *middle, *last;
} FewIds;

static inline FewIds few_ids(const Inst *inst)
{
    size_t count = inst->id_end;
    return (FewIds){inst->args, inst->args + count / 2, inst->args + count - 1};
}

/* Whether any operand, not yet resolved, has an entry in either of two side tables. */
static inline bool any_operand_in(const uint32_t *a, const uint32_t *b, const Inst *inst)
{
    if (has_few_ids(inst)) {
        FewIds ids = few_ids(inst);
        return a[*ids.first] | a[*ids.middle] | a[*ids.last] | b[*ids.first] | b[*ids.middle] |
               b[*ids.last];
    }
    uint32_t any = 0;
    FOR_ID_ARGS (arg, inst)
        any |= a[*arg] | b[*arg];
    return any;
}

static inline bool uses_replaced(const Module *m, const Inst *inst)
{
    return any_operand_in(m->forward, m->forward, inst);
}

/* Whether an operand may turn out to have an entry in the scratch table, once it is resolved. */
static inline bool may_use_marked(const Module *m, const Inst *inst)
{
    return any_operand_in(m->scratch, m->forward, inst);
}

#endif
