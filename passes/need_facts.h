/* What a module can hold that needs a capability, although the grammar does not say so. */
#ifndef SPVCACHE_PASSES_NEED_FACTS_H
#define SPVCACHE_PASSES_NEED_FACTS_H

#include "ir/module.h"

typedef enum Fact {
    FACT_INT8 = 1 << 0,
    FACT_INT16 = 1 << 1,
    FACT_INT64 = 1 << 2,
    FACT_FLOAT16 = 1 << 3,
    FACT_FLOAT64 = 1 << 4,
    FACT_IMAGES = 1 << 5,
    FACT_STORAGE_IMAGES = 1 << 6,
    FACT_DESCRIPTOR_ARRAYS = 1 << 7,
    FACT_VARIABLE_POINTERS = 1 << 8,
    FACT_WORKGROUP_MEMORY = 1 << 9,
    FACT_ATOMICS = 1 << 10,
    FACT_INTEGER_DOT = 1 << 11,
    FACT_INTERPOLATION = 1 << 12,
    FACT_POINT_SIZE = 1 << 13,
    FACT_RAYS = 1 << 14,
    FACT_UNUSUAL = 1 << 15, /* a type that only some extension has */
    FACT_UNKNOWN = 1 << 16, /* an operand whose needs cannot be told */
    FACT_READS_WITHOUT_FORMAT = 1 << 17,
    FACT_WRITES_WITHOUT_FORMAT = 1 << 18,
    FACT_MULTISAMPLED_STORAGE = 1 << 19,

    FACTS_16_BIT = FACT_INT16 | FACT_FLOAT16,
} Fact;

uint32_t facts_of(const Module *m, Id id);

/* Any one of them is enough. */
uint32_t facts_that_need(uint32_t capability);

#endif
