/* An id for each pass, and sets of them. No id is stored or sent: outside, passes go by name. */
#ifndef SPVCACHE_PASSES_PASS_ID_H
#define SPVCACHE_PASSES_PASS_ID_H

#include <stdbool.h>
#include <stdint.h>

typedef enum PassId {
#define PASS(id, ...) id,
#include "passes/pass_list.inc"
#undef PASS
    PASS_COUNT
} PassId;

typedef uint64_t PassSet;
_Static_assert(PASS_COUNT < 64, "a PassSet has room for every pass");

/* The set that holds one pass. Sets combine with | and &. */
#define PASS_SET(id) ((PassSet)1 << (id))
#define ALL_PASSES (PASS_SET(PASS_COUNT) - 1)

static inline bool pass_set_has(PassSet set, PassId id)
{
    return set & PASS_SET(id);
}

/* PASS_COUNT if it is empty. */
static inline PassId pass_set_first(PassSet set)
{
    return set ? (PassId)__builtin_ctzll(set) : PASS_COUNT;
}

#endif
