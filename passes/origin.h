/* Part of copy-propagate-arrays: finds the memory that a value is a copy of. */
#ifndef SPVCACHE_PASSES_ORIGIN_H
#define SPVCACHE_PASSES_ORIGIN_H

#include "passes/path.h"
#include "passes/timeline.h"

typedef struct Origin {
    Path path;
    Id first_load;       /* 0 if the memory never changes */
    uint32_t next_write; /* the earliest of all its loads */
    uint32_t size;       /* of the code that makes the copy, in instructions */
} Origin;

/* The value may have been loaded whole or in parts, and rebuilt in a type with another layout.
 * Each instruction that is looked at takes one of `steps_left`. */
bool find_origin(const Module *m, const Timeline *timeline, Id value, uint32_t *steps_left,
                 Origin *origin);

/* Whether two types have the same kind and number of members. */
static inline bool same_outline(const Module *m, Id a, Id b)
{
    return op_of(m, a) == op_of(m, b) && type_member_count(m, a) &&
           type_member_count(m, a) == type_member_count(m, b);
}

#endif
