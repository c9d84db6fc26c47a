#include "passes/expression.h"

#include "ir/use_counts.h"
#include "passes/effects.h"
#include "passes/key_table.h"
#include "passes/memory.h"

/* Members may have these decorations, which are all told by their traits. */
enum { PLAIN_TRAITS = TRAIT_RELAXED | TRAIT_NO_CONTRACTION, DECORATION_WORDS = 3 };

/* A scalar, vector or matrix that any function can take and return. */
static bool is_plain_type(const Module *m, Id type)
{
    Id column = op_of(m, type) == SpvOpTypeMatrix ? m->insts[type].args[0] : type;
    return type_width(m, type_scalar(m, column)) && !has_trait(m, type, TRAIT_UNCOPYABLE);
}

/* Mesa sums a product in another order if it sees that a factor comes from a transpose, and a call
 * would hide that. */
static bool can_be_passed(const Module *m, Id id)
{
    SpvOp op = op_of(m, id);
    return is_plain_type(m, type_of(m, id)) && op != SpvOpTranspose &&
           op != SpvOpMatrixTimesMatrix && op != SpvOpMatrixTimesScalar;
}

bool expression_fixes(const Module *m, Id user, Id value)
{
    return is_global(m, value) &&
           (is_access_chain(op_of(m, user)) || op_of(m, value) == SpvOpFunction ||
            !is_plain_type(m, type_of(m, value)));
}

static bool reads_plain_global(const Module *m, Id pointer)
{
    Id variable = pointer_variable(m, pointer);
    return variable && is_global(m, variable) && variable_memory(m, variable) >= MEMORY_SHARED &&
           !has_trait(m, variable, TRAIT_PER_SAMPLE);
}

static bool can_be_member(const Module *m, Id id, uint32_t first_pure_function)
{
    const Inst *inst = inst_at(m, id);
    if (inst->count > MOST_MEMBER_ARGS || has_trait(m, id, TRAITS_OWN & ~PLAIN_TRAITS))
        return false;
    FOR_ID_ARGS (arg, inst)
        if (has_trait(m, resolve(m, *arg), TRAIT_NON_UNIFORM))
            return false;
    if (is_access_chain(inst->op))
        return reads_plain_global(m, id);
    if (!is_plain_type(m, inst->type))
        return false;
    if (inst->op == SpvOpLoad)
        return inst->count == 1 && reads_plain_global(m, operand(m, id, 0));
    if (inst->op == SpvOpFunctionCall)
        return m->position[inst->args[0]] >= first_pure_function;
    /* Later opcodes include derivatives, and some whose operands must be constants. */
    return effect_of(m, id) == KIND_PURE && inst->op <= SpvOpBitCount &&
           inst->op != SpvOpArrayLength;
}

ExpressionFacts expression_facts(Module *m, uint32_t first_pure_function)
{
    ExpressionFacts facts = {m, uses_count(m), ARENA_ZEROED(m->temp, uint32_t, m->count)};
    uint32_t epoch = 1;
    FOR_FUNCTIONS (function, m) {
        const Cfg *cfg = cfg_of(m, function);
        for (uint32_t b = 0; b < cfg->count; b++) {
            FOR_RING (id, m, cfg->blocks[b].label) {
                if (can_be_member(m, id, first_pure_function))
                    facts.epochs[id] = epoch;
                else if (op_of(m, id) == SpvOpStore || effect_of(m, id) == KIND_OPAQUE ||
                         (op_of(m, id) == SpvOpLoad && !is_plain_access(inst_at(m, id))))
                    epoch++;
            }
        }
    }
    return facts;
}

bool expression_start(const ExpressionFacts *facts, Expression *e, Id result)
{
    e->values[0] = (ExpressionValue){.id = result};
    e->members[0] = 0;
    e->value_count = e->waiting_end = 1;
    e->member_count = e->words = e->barred_inputs = e->shape.count = 0;
    e->hash = 0;
    return facts->epochs[result] && can_be_passed(facts->m, result);
}

static void describe(const Module *m, Expression *e, uint32_t word)
{
    list_push(m->temp, &e->shape, word);
    e->hash = (e->hash << 23 | e->hash >> 41) * 0x9e3779b97f4a7c15U + word + 1;
}

/* It is computed where the result is, so what it reads must not change in between. */
static bool can_join(const ExpressionFacts *facts, Id id, Id result)
{
    const Module *m = facts->m;
    bool reads = op_of(m, id) == SpvOpLoad || op_of(m, id) == SpvOpFunctionCall;
    return facts->epochs[id] && m->insts[id].owner == m->insts[result].owner &&
           (!reads || facts->epochs[id] == facts->epochs[result]);
}

static void use_value(const ExpressionFacts *facts, Expression *e, Id id)
{
    Module *m = facts->m;
    uint32_t index = m->scratch[id];
    if (index >= e->value_count || e->values[index].id != id) {
        index = m->scratch[id] = e->value_count++;
        e->values[index] = (ExpressionValue){.id = id};
        e->barred_inputs += !can_be_passed(m, id);
    }
    describe(m, e, index);
    describe(m, e, type_of(m, id));
    if (++e->values[index].uses == facts->uses[id] && can_join(facts, id, e->values[0].id))
        e->members[e->waiting_end++] = index;
}

bool expression_grow(const ExpressionFacts *facts, Expression *e)
{
    Module *m = facts->m;
    if (e->member_count == e->waiting_end || e->member_count == MOST_MEMBERS)
        return false;
    uint32_t index = e->members[e->member_count++];
    Id id = e->values[index].id;
    const Inst *inst = inst_at(m, id);
    uint32_t traits = m->traits[id] & PLAIN_TRAITS;
    e->values[index].is_member = true;
    e->barred_inputs -= !can_be_passed(m, id);
    e->words += inst_words(m, id) + DECORATION_WORDS * (uint32_t)__builtin_popcount(traits);
    describe(m, e, index << 16 | inst->op);
    describe(m, e, inst->count << 16 | traits);
    describe(m, e, inst->type);
    for (uint32_t i = 0; i < inst->count; i++) {
        bool is_id = arg_is_id(inst, i);
        uint32_t word = is_id ? operand(m, id, i) : inst->args[i];
        if (is_id && !expression_fixes(m, id, word)) {
            use_value(facts, e, word);
        } else {
            describe(m, e, word);
            describe(m, e, 0); /* which is no value's type */
        }
    }
    return true;
}
