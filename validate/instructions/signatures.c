#include "validate/instructions/signatures.h"

#include <stdio.h>

/* Types whose size is given by ids may be declared twice and still be the same. */
static bool types_agree(const Operation *o, Id a, Id b)
{
    if (a == b || op_of(o->m, a) != op_of(o->m, b))
        return a == b;
    if (op_of(o->m, a) == SpvOpTypeVectorIdEXT)
        return lengths_agree(facts(o, a)->length, facts(o, b)->length);
    return op_of(o->m, a) == SpvOpTypeCooperativeMatrixKHR && cooperative_types_agree(o, a, b);
}

/* The rule that an operand of this type breaks, or NULL. */
static const char *broken_relation(const Operation *o, Id type, uint32_t relations)
{
    const TypeFacts *own = facts(o, type);
    const TypeFacts *result = facts(o, o->type);
    if ((relations & IS_SAME) && !types_agree(o, type, o->type))
        return "must have the result's type";
    if ((relations & IS_COMPONENT) && type != result->component)
        return "must have the type of the result's components";
    if ((relations & IS_OF_COMPONENT) && own->component != result->component)
        return "must have components of the result's scalar type";
    if ((relations & IS_AS_WIDE) && own->width != result->width)
        return "must have the result's bit width";
    if ((relations & IS_AS_LONG) && !lengths_agree(own->length, result->length))
        return "must have as many components as the result";
    if ((relations & IS_AS_FIRST) && type != arg_type(o, 0))
        return "must have the first operand's type";
    if ((relations & IS_WIDE_AS_FIRST) && own->width != arg_facts(o, 0)->width)
        return "must have the first operand's bit width";
    if ((relations & IS_LONG_AS_FIRST) && !lengths_agree(own->length, arg_facts(o, 0)->length))
        return "must have as many components as the first operand";
    if ((relations & IS_IEEE) && own->is_encoded)
        return "must be of IEEE 754 floats";
    if ((relations & IS_RAY_QUERY) && op_of(o->m, type_pointee(o->m, type)) != SpvOpTypeRayQueryKHR)
        return "must point to a ray query";
    return NULL;
}

_Noreturn static void refuse_operand(const Operation *o, uint32_t index, const char *rule,
                                     uint32_t shape)
{
    char what[40];
    snprintf(what, sizeof what, "operand %u (%%%u)", index + 1, source_id(o->v, o->args[index]));
    if (!rule)
        refuse_shape(o, what, shape);
    REFUSE(o->v, o->id, "%s %s", what, rule);
}

static void check_term(const Operation *o, uint32_t index, Term term)
{
    Id id = o->args[index];
    Id type = type_of(o->m, id);
    if (!is_shaped(o, type, term.shape))
        refuse_operand(o, index, NULL, term.shape);
    if (!term.relations)
        return;
    const char *rule = broken_relation(o, type, term.relations);
    if ((term.relations & IS_CONSTANT) && !is_any_constant(o->m, id))
        rule = "must be a constant";
    if ((term.relations & IS_TYPE) && info_of(o->m, id)->kind != KIND_TYPE)
        rule = "must be a type";
    if (rule)
        refuse_operand(o, index, rule, 0);
    if (term.relations & IS_EXECUTION_SCOPE)
        check_execution_scope(o, id);
    if (term.relations & IS_MEMORY_SCOPE)
        check_memory_scope(o, id);
    if (term.relations & IS_SEMANTICS)
        check_semantics(o, index);
}

static void check_all_are_values(const Operation *o, const Signature *signature)
{
    FOR_ID_ARGS (arg, inst_at(o->m, o->id)) {
        if (arg < o->args || (type_of(o->m, *arg) && op_of(o->m, *arg) != SpvOpFunction))
            continue;
        uint32_t index = arg - o->args;
        if (index >= signature->count || !(signature->terms[index + 1].relations & IS_TYPE))
            refuse_operand(o, index, "must be a value", 0);
    }
}

void check_signature(const Operation *o, const Signature *signature)
{
    check_all_are_values(o, signature);
    check_shape(o, "the result", o->type, signature->terms[0].shape);
    const TypeFacts *result = facts(o, o->type);
    if ((signature->terms[0].relations & IS_COMPUTABLE) && !(result->shape & SHAPE_POINTER))
        CHECK(o, !(result->holds & HOLDS_STORAGE_ONLY),
              "an 8- or 16-bit result needs the capability Int8, Int16 or Float16");
    for (uint32_t i = 0; i < signature->count && i < o->count; i++) {
        Term term = signature->terms[i + 1];
        if (term.shape | term.relations)
            check_term(o, i, term);
    }
#define RUN_CHECK(name)                                                                            \
    case CHECK_##name:                                                                             \
        check_##name(o);                                                                           \
        break;
    switch ((Check)signature->check) {
        FOR_CHECKS(RUN_CHECK)
    case CHECK_nothing:
        break;
    }
}
