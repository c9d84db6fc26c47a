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

static inline Operation operation_at(const Validator *v, Id id)
{
    const Inst *inst = inst_at(v->m, id);
    return (Operation){v, v->m, id, inst->op, inst->type, inst->args, inst->count};
}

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

static inline SpvStorageClass arg_storage(const Operation *o, uint32_t index)
{
    return type_storage(o->m, arg_type(o, index));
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

static inline bool is_array_of_blocks(const Operation *o, Id type)
{
    const TypeFacts *element = facts(o, without_array(o, type));
    return is_shaped(o, type, SHAPE_ARRAY) && (element->is_block || element->is_buffer_block);
}

static inline bool is_logical_pointer(const Operation *o, Id type)
{
    return (facts(o, type)->shape & SHAPE_POINTER) &&
           (facts(o, type)->holds & HOLDS_LOGICAL_POINTER);
}

/* These always have an explicit layout. */
static inline bool is_host_visible(SpvStorageClass storage)
{
    return storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer ||
           storage == SpvStorageClassPhysicalStorageBuffer ||
           storage == SpvStorageClassPushConstant ||
           storage == SpvStorageClassShaderRecordBufferKHR;
}

/* What the eight kinds of access chain have in common. */
typedef struct Chain {
    Id base; /* 0 if the instruction is no access chain */
    Id type; /* that the indices go into */
    uint32_t first_index;
    bool is_typed;
    bool has_element;
} Chain;

Chain chain_of(const Operation *o);

void check_capability(const Operation *o, SpvCapability capability);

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

/* The capability that lets `storage` hold numbers of 16 bits, or else 8. */
SpvCapability small_storage_capability(SpvStorageClass storage, bool is_16);

#endif
