/* How a module's variants are made. No constant's value has a part in the choice. */
#ifndef SPVCACHE_PASSES_VARIANT_WAY_H
#define SPVCACHE_PASSES_VARIANT_WAY_H

#include "passes/frozen_values.h"
#include "passes/plan.h"

typedef struct VariantWay {
    bool prunes;         /* the passes fold constants and remove what they rule out */
    bool copies;         /* only the live code, into a new module; see variant.h */
    bool has_two_stages; /* of which the first is the same for all values */
} VariantWay;

/* What all variants of a module need to know of it. */
typedef struct VariantSurvey {
    bool has_one_entry_point;
    bool has_spec_constants;
    bool has_optional_functions;
    bool has_unroll_marks;
    RestrictedUses restricted;
} VariantSurvey;

/* `source` has current CFGs. */
VariantSurvey variant_survey(const Module *source);

VariantWay variant_way(const VariantSurvey *survey, const Plan *plan);

#endif
