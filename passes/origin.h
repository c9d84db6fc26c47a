/* Part of copy-propagate-arrays: finds the memory that a value is a copy of. */
#ifndef SPVCACHE_PASSES_ORIGIN_H
#define SPVCACHE_PASSES_ORIGIN_H

#include "passes/path.h"
#include "passes/timeline.h"

typedef struct Origin {
    Path path;
    /* In place of that, for an array of structs that was made from one array for each member, as
     * HLSL's compilers do with the inputs of a patch. An unknown one has no variable. */
    Path *members;
    Id first_load;       /* 0 if the memory never changes */
    uint32_t next_write; /* the earliest of all its loads */
    uint32_t size;       /* of the code that makes the copy, in instructions */
    uint32_t joined;     /* the kinds of type that were loaded from a buffer member by member */
} Origin;

/* The value may have been loaded whole or in parts, and rebuilt in a type with another layout.
 * Each instruction that is looked at takes one of `steps_left`. */
bool find_origin(const Module *m, const Timeline *timeline, Id value, uint32_t *steps_left,
                 Origin *origin);

/* Whether what the copy has at `read` comes from several places. */
static inline bool origin_is_scattered(const Origin *origin, const Path *read)
{
    return origin->members && read->count < 2;
}

/* If not, the part of the original that can be read in its place. False if there is none. */
bool origin_part(const Module *m, const Origin *origin, const Path *read, Path *part);

/* Whether a value of `type` must be made from the members of that part, loaded one by one. */
bool origin_needs_members(const Module *m, const Origin *origin, const Path *part, Id type);

/* Whether two types have the same kind and number of members. */
static inline bool same_outline(const Module *m, Id a, Id b)
{
    return op_of(m, a) == op_of(m, b) && type_member_count(m, a) &&
           type_member_count(m, a) == type_member_count(m, b);
}

#endif
