/* How a module's variants are made. No constant's value has a part in the choice. */
#ifndef SPVCACHE_PASSES_VARIANT_WAY_H
#define SPVCACHE_PASSES_VARIANT_WAY_H

#include "ir/module.h"
#include "passes/plan.h"

typedef struct VariantWay {
    bool prunes;         /* the passes fold constants and remove what they rule out */
    bool copies;         /* only the live code, into a new module; see variant.h */
    bool has_two_stages; /* of which the first is the same for all values */
} VariantWay;

/* `source` has current CFGs. */
VariantWay variant_way(const Module *source, const Plan *plan);

#endif
