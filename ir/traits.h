/* What decorations and types say about an id, boiled down to bits in Module.traits. */
#ifndef SPVCACHE_IR_TRAITS_H
#define SPVCACHE_IR_TRAITS_H

#include "ir/module.h"

typedef enum Trait {
    /* Decorations of the id itself. */
    TRAIT_RELAXED = 1 << 0,
    TRAIT_NO_CONTRACTION = 1 << 1,
    TRAIT_NON_UNIFORM = 1 << 2,
    TRAIT_NO_WRAP = 1 << 3,
    TRAIT_POINTER_ALIASING = 1 << 4, /* AliasedPointer or RestrictPointer */
    TRAIT_OTHER = 1 << 5,            /* any decoration that has none of the bits above */
    TRAIT_PINNED = 1 << 6,           /* stays even without uses */

    /* These pass from a type to arrays of it, pointers to it and global variables of it. */
    TRAIT_BUFFER_BLOCK = 1 << 7,
    TRAIT_NON_WRITABLE = 1 << 8,
    /* These pass to structs that hold it as well. */
    TRAIT_VOLATILE = 1 << 9,
    TRAIT_UNSTABLE = 1 << 10,    /* may change between two loads, with no store in sight */
    TRAIT_PER_SAMPLE = 1 << 11,  /* merely reading it turns on sample shading */
    TRAIT_HANDLE = 1 << 12,      /* an image, sampler or the like: no phi or select of it */
    TRAIT_UNCOPYABLE = 1 << 13,  /* cannot be made, stored in a local or passed through a phi */
    TRAIT_LAID_OUT = 1 << 14,    /* has an Offset or ArrayStride, which locals lack from 1.5 on */
    TRAIT_COOPERATIVE = 1 << 15, /* a matrix that is spread over many invocations */
    /* This passes to arrays of it alone. */
    TRAIT_POINTER_ARRAY = 1 << 16,
    /* Any pointer but a physical one. It passes to the arrays and structs that hold it. */
    TRAIT_LOGICAL_POINTER = 1 << 17,

    TRAITS_RESOURCE = TRAIT_HANDLE | TRAIT_LOGICAL_POINTER,
    TRAITS_OWN = (1 << 6) - 1,
    TRAITS_PASSED_TO_STRUCTS = TRAIT_VOLATILE | TRAIT_UNSTABLE | TRAIT_PER_SAMPLE |
                               TRAITS_RESOURCE | TRAIT_UNCOPYABLE | TRAIT_LAID_OUT |
                               TRAIT_COOPERATIVE,
    TRAITS_ALL = (1 << 18) - 1,
} Trait;

/* Gives a global what its type, or a type what its parts, pass on. */
void traits_inherit(Module *m, Id id);
void traits_inherit_all(Module *m);

static inline bool has_trait(const Module *m, Id id, uint32_t traits)
{
    return (m->traits[id] & traits) != 0;
}

#define FOR_DECORATIONS(note, m, id)                                                               \
    for (Id note = (m)->decorations[id]; note; (note) = (m)->decorations[note])

#endif
