/* Works out an instruction whose operands are all constants. */
#ifndef SPVCACHE_PASSES_FOLD_EVALUATE_H
#define SPVCACHE_PASSES_FOLD_EVALUATE_H

#include "passes/effects.h"

/* Whether folding may look at `id` at all: it is pure, and no decoration sets rules of its own. */
static inline bool can_evaluate(const Module *m, Id id)
{
    return !has_trait(m, id, TRAIT_NON_UNIFORM | TRAIT_OTHER) && effect_of(m, id) == KIND_PURE;
}

/* Its args must be resolved. */
static inline bool operands_are_constant(const Module *m, const Inst *inst)
{
    FOR_ID_ARGS (arg, inst)
        if (!is_constant(m, *arg) && *arg != m->glsl_import)
            return false;
    return true;
}

/* The constant result, or 0 if it is undefined or a device might give another. Ids among `args`
 * must be resolved. */
Id evaluate(Module *m, SpvOp op, Id type, Args args);

/* The constant `whole` with `part` put at `path`, or 0. evaluate() does so only for small ones. */
Id constant_with_part(Module *m, Id whole, Id part, Args path);

/* A scalar or vector constant, taken apart. */
typedef struct Lanes {
    Id scalar_type;
    uint32_t count; /* 1 for a scalar */
    uint64_t bits[MAX_LANES];
} Lanes;

bool constant_lanes(const Module *m, Id id, Lanes *lanes);
Id constant_from_lanes(Module *m, Id type, const uint64_t *bits);

/* The order of the sum is up to the device, so this fails if any subset of the products would need
 * rounding, or if the result is zero and one of them is -0. */
bool exact_dot(uint32_t width, const Lanes *a, const Lanes *b, uint64_t *result);

/* A scalar or vector constant with `bits` in each lane. */
Id constant_splat(Module *m, Id type, uint64_t bits);

#endif
