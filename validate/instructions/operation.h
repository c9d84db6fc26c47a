/* One instruction as the rules on types see it, and what those rules share. */
#ifndef SPVCACHE_VALIDATE_INSTRUCTIONS_OPERATION_H
#define SPVCACHE_VALIDATE_INSTRUCTIONS_OPERATION_H

#include "ir/constants.h"
#include "validate/validator.h"

/* For an OpSpecConstantOp or one of GLSL.std.450, `op` and `args` are those of what it computes. */
typedef struct Operation {
    const Validator *v;
    Module *m;
    Id id;
    uint32_t op;
    Id type;
    const uint32_t *args;
    uint32_t count;
} Operation;

#define CHECK(o, condition, ...) REQUIRE((o)->v, (o)->id, condition, __VA_ARGS__)

static inline const TypeFacts *facts(const Operation *o, Id type)
{
    return type_facts(o->v, type);
}

static inline Id arg_type(const Operation *o, uint32_t index)
{
    return type_of(o->m, o->args[index]);
}

static inline const TypeFacts *arg_facts(const Operation *o, uint32_t index)
{
    return facts(o, arg_type(o, index));
}

static inline bool is_shaped(const Operation *o, Id type, uint32_t pattern)
{
    return shape_fits(facts(o, type)->shape, pattern);
}

static inline bool can(const Operation *o, SpvCapability capability)
{
    return has_capability(o->v, capability);
}

/* Equal, unless one of them is not known. */
static inline bool lengths_agree(uint32_t a, uint32_t b)
{
    return a == b || !a || !b;
}

/* The element of either kind of array; any other type is its own. */
static inline Id without_array(const Operation *o, Id type)
{
    return is_shaped(o, type, SHAPE_ARRAY) ? o->m->insts[type].args[0] : type;
}

_Noreturn void refuse_shape(const Operation *o, const char *what, uint32_t pattern);

static inline void check_shape(const Operation *o, const char *what, Id type, uint32_t pattern)
{
    if (!is_shaped(o, type, pattern))
        refuse_shape(o, what, pattern);
}

/* Says "`what` has type %1 but must have type %2" if they differ. */
void check_type(const Operation *o, const char *what, Id type, Id wanted);

/* Specialization constants count. */
bool is_any_constant(const Module *m, Id id);

/* For an integer that no specialization can change. */
bool known_integer(const Module *m, Id id, uint64_t *value);

/* Whether a logical pointer to that storage may be chosen, stored or returned. */
bool may_be_variable_pointer(const Validator *v, SpvStorageClass storage);

#endif
