/* Finds a frozen specialization constant whose value is not allowed where it is used. */
#ifndef SPVCACHE_PASSES_FROZEN_VALUES_H
#define SPVCACHE_PASSES_FROZEN_VALUES_H

#include "ir/copy.h"

/* Where a module uses specialization constants that may not have every value. */
typedef struct RestrictedUses {
    List declarations;
    bool may_be_in_code;
} RestrictedUses;

RestrictedUses frozen_values_find_uses(const Module *source);

static inline bool has_restricted_uses(const RestrictedUses *uses)
{
    return uses->declarations.count || uses->may_be_in_code;
}

/*
 * Fails the job as bad input, naming the constants at fault. `copy` is a finished variant whose
 * constants have been folded. Only what it still holds counts: a shader may well declare an array
 * of no elements in code that the same value turns off.
 */
void frozen_values_check(const Copy *copy, const RestrictedUses *uses);

#endif
