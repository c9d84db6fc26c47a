/*
 * Where a variable pointer may point. One sweep forwards follows pointers through chains, copies
 * and choices. What comes by a back edge, a call or a load is not followed, and is accepted.
 */
#include "validate/instructions/checks.h"

typedef struct Origin {
    Id variable; /* 0 if it is not known */
    bool varies;
    bool is_in_matrix;
} Origin;

static bool passes_matrix(const Operation *o, Chain chain)
{
    Id type = chain.type;
    for (uint32_t i = chain.first_index; i < o->count; i++) {
        if (!is_shaped(o, type, SHAPE_STRUCT | SHAPE_ARRAY))
            return op_of(o->m, type) == SpvOpTypeMatrix;
        uint32_t member = 0;
        if (op_of(o->m, type) == SpvOpTypeStruct)
            constant_index(o->m, o->args[i], &member);
        type = o->m->insts[type].args[member];
    }
    return false;
}

static Origin origin_of_choice(const Operation *o, const Origin *origins)
{
    Origin sum = {.varies = true};
    for (uint32_t i = 0; i < o->count; i++) {
        Origin one = origins[o->args[i]];
        CHECK(o,
              !one.variable || !sum.variable || one.variable == sum.variable ||
                  can(o, SpvCapabilityVariablePointers),
              "choosing between two buffers needs the capability VariablePointers");
        sum.variable = one.variable ? one.variable : sum.variable;
        sum.is_in_matrix |= one.is_in_matrix;
    }
    return sum;
}

static Origin origin_of(const Operation *o, const Origin *origins)
{
    if (is_variable(o->m, o->id))
        return (Origin){.variable = o->id};
    if (o->op == SpvOpSelect || o->op == SpvOpPhi)
        return origin_of_choice(o, origins);
    if (o->op == SpvOpCopyObject)
        return origins[o->args[0]];
    Chain chain = chain_of(o);
    if (!chain.base)
        return (Origin){.varies = o->op == SpvOpLoad || o->op == SpvOpFunctionCall ||
                                  o->op == SpvOpConstantNull};
    Origin origin = origins[chain.base];
    origin.varies |= chain.has_element;
    origin.is_in_matrix |= passes_matrix(o, chain);
    return origin;
}

static void check_target(const Operation *o, Origin origin, Id type)
{
    if (!origin.varies)
        return;
    CHECK(o, !origin.is_in_matrix && !(facts(o, type)->holds & HOLDS_MATRIX),
          "a variable pointer cannot point to a matrix, into one, or to what holds one");
}

static void follow(const Operation *o, Origin *origins)
{
    if (is_logical_pointer(o, o->type)) {
        Id pointee = type_pointee(o->m, o->type);
        origins[o->id] = origin_of(o, origins);
        check_target(o, origins[o->id], pointee);
        CHECK(o, !origins[o->id].varies || !is_array_of_blocks(o, pointee),
              "a variable pointer cannot point to an array of blocks");
    } else if (o->op == SpvOpLoad || o->op == SpvOpStore) {
        check_target(o, origins[o->args[0]], o->type ? o->type : arg_type(o, 1));
    } else if (o->op == SpvOpArrayLength || o->op == SpvOpUntypedArrayLengthKHR) {
        CHECK(o, !origins[o->args[o->count - 2]].varies, "it cannot take a variable pointer");
    }
}

void check_variable_pointers(const Validator *v)
{
    if (!has_capability(v, SpvCapabilityVariablePointersStorageBuffer))
        return;
    Origin *origins = ARENA_ZEROED(v->m->temp, Origin, v->m->read_count);
    for (Id id = FIRST_INSTRUCTION; id < v->m->read_count; id++) {
        Operation o = operation_at(v, id);
        follow(&o, origins);
    }
}
