/* Lists an entry point's inputs or outputs, and the locations that each takes. */
#ifndef SPVCACHE_TOOLS_VERIFY_VARYINGS_H
#define SPVCACHE_TOOLS_VERIFY_VARYINGS_H

#include "tools/verify/reflect.h"

enum { VARYING_MAX_SLOTS = 32 };

/* The scalar or vector at one location. */
typedef struct VaryingSlot {
    uint32_t scalar_type;
    uint32_t components;
} VaryingSlot;

/* A variable, or one member of a variable that is a block. */
typedef struct Varying {
    uint32_t variable;
    uint32_t block;  /* the block's type, or 0 */
    uint32_t member; /* REFLECT_NONE outside a block */
    uint32_t builtin;
    uint32_t location; /* of the first slot; REFLECT_NONE for a built-in */
    uint32_t component;
    bool used;
    uint32_t size; /* in bytes, tightly packed */
    uint32_t slot_count;
    VaryingSlot slots[VARYING_MAX_SLOTS];
} Varying;

typedef struct Varyings {
    Varying *begin;
    Varying *end;
} Varyings;

/* Fails if there is one that cannot be handled. */
Varyings varyings_list(const Reflection *module, SpvStorageClass storage);

#endif
