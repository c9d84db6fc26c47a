/*
 * outline-expressions: makes a function of an expression that is repeated, where the calls and the
 * function take fewer words. No operation changes, and a driver inlines it again. Keeps the CFG.
 *
 * Every expression is grown from its result, and each stage is filed under its shape. The shapes
 * are then taken roughly in the order of their gain, which is worked out anew before each is used.
 */
#include "passes/expression.h"
#include "passes/key_table.h"

/* A later round finds the expressions that hold calls from an earlier one. The steps bound the time
 * and the memory; once they are used up, the rest of the module stays as it is. */
enum { ROUNDS = 2, MOST_STEPS = 1 << 20, FIRST_SHAPES = 64 };

/* In words: a call without its arguments; a function and its type without body and parameters; and
 * a parameter in both. */
enum { CALL_WORDS = 4, FRAME_WORDS = 13, PARAMETER_WORDS = 4 };

/* A call that saves less than an instruction is not worth a driver's work of inlining it. */
enum { LEAST_SAVED = 5, MOST_INPUTS = 64 };

typedef struct Shape {
    uint64_t hash;
    uint32_t member_count;
    uint32_t results; /* a chain */
    int64_t gain;     /* in words, at most */
} Shape;

typedef struct Outliner {
    Module *m;
    ExpressionFacts facts;
    Expression *expression;
    Shape *shapes;
    uint32_t shape_count;
    uint32_t shape_capacity;
    Chains results;
    int64_t steps_left;

    /* Of the shape that was looked at last. */
    List model;      /* the shape in full */
    List copies;     /* for each, the ids of its values */
    List inputs;     /* the indices of the values that become parameters */
    uint32_t *taken; /* by id: the last look at which it was a member of a copy */
    uint32_t look;
} Outliner;

static Shape *file_shape(Outliner *o, KeyTable *table)
{
    Module *m = o->m;
    const Expression *e = o->expression;
    Args key = ARGS((uint32_t)e->hash, (uint32_t)(e->hash >> 32), e->member_count);
    uint32_t index = key_table_enter(m, table, key, o->shape_count + 1) - 1;
    if (index < o->shape_count)
        return &o->shapes[index];
    if (o->shape_count == o->shape_capacity)
        o->shapes = memcpy(ARENA_ARRAY(m->temp, Shape, o->shape_capacity *= 4), o->shapes,
                           o->shape_count * sizeof(Shape));
    o->shapes[o->shape_count++] =
        (Shape){e->hash, e->member_count, .gain = -(int64_t)e->words - FRAME_WORDS};
    return &o->shapes[index];
}

static void find_shapes(Outliner *o)
{
    Module *m = o->m;
    Expression *e = o->expression;
    KeyTable table = {0};
    for (Id id = m->count; id-- > FIRST_INSTRUCTION && o->steps_left > MOST_STEPS / 2;) {
        if (!expression_start(&o->facts, e, id))
            continue;
        for (; expression_grow(&o->facts, e); o->steps_left--) {
            if (e->barred_inputs || e->member_count == 1)
                continue;
            Shape *shape = file_shape(o, &table);
            chain_push(m->temp, &o->results, &shape->results, id);
            shape->gain += e->words - CALL_WORDS;
        }
    }
}

/* Whether the expression of `result` still has the shape, and overlaps no copy found before. */
static bool grow_copy(Outliner *o, const Shape *shape, Id result)
{
    Expression *e = o->expression;
    if (!expression_start(&o->facts, e, result))
        return false;
    for (; e->member_count < shape->member_count; o->steps_left--)
        if (!expression_grow(&o->facts, e) ||
            o->taken[e->values[e->members[e->member_count - 1]].id] == o->look)
            return false;
    if (!o->copies.count)
        return e->hash == shape->hash && !e->barred_inputs;
    return e->shape.count == o->model.count &&
           memcmp(e->shape.items, o->model.items, o->model.count * sizeof(uint32_t)) == 0;
}

/* A constant that is the same in every copy stays in the function. */
static void find_inputs(Outliner *o)
{
    const Expression *e = o->expression;
    o->inputs.count = 0;
    for (uint32_t v = 0; v < e->value_count; v++) {
        bool stays = is_global(o->m, e->values[v].id);
        for (uint32_t at = v; stays && at < o->copies.count; at += e->value_count)
            stays = o->copies.items[at] == e->values[v].id;
        if (!stays && !e->values[v].is_member)
            list_push(o->m->temp, &o->inputs, v);
    }
}

/* Finds the copies, leaves the expression at the first, and gives the gain. */
static int64_t look_at(Outliner *o, const Shape *shape)
{
    Module *m = o->m;
    Expression *e = o->expression;
    o->copies.count = o->model.count = 0;
    o->look++;
    int64_t count = 0;
    FOR_CHAIN (result, &o->results, shape->results) {
        if (!grow_copy(o, shape, result))
            continue;
        if (!count++)
            list_push_all(m->temp, &o->model, list_args(&e->shape));
        for (uint32_t v = 0; v < e->value_count; v++) {
            list_push(m->temp, &o->copies, e->values[v].id);
            if (e->values[v].is_member)
                o->taken[e->values[v].id] = o->look;
        }
    }
    if (count < 2)
        return 0;
    o->look++;
    grow_copy(o, shape, o->copies.items[0]);
    find_inputs(o);
    int64_t words = e->words, inputs = o->inputs.count;
    if (words - CALL_WORDS - inputs < LEAST_SAVED || inputs > MOST_INPUTS)
        return 0;
    return count * (words - CALL_WORDS - inputs) - words - FRAME_WORDS - inputs * PARAMETER_WORDS;
}

static Function *add_function(Outliner *o)
{
    Module *m = o->m;
    const ExpressionValue *values = o->expression->values;
    List signature = {0};
    list_push(m->temp, &signature, type_of(m, values[0].id));
    for (uint32_t i = 0; i < o->inputs.count; i++)
        list_push(m->temp, &signature, type_of(m, values[o->inputs.items[i]].id));
    return function_create(m, intern(m, SpvOpTypeFunction, 0, list_args(&signature)));
}

/* The scratch table gives the index of each value of the expression. */
static Id build_function(Outliner *o)
{
    Module *m = o->m;
    const Expression *e = o->expression;
    Function *function = add_function(o);
    Id inside[MOST_VALUES] = {0};
    const uint32_t *input = o->inputs.items;
    FOR_RING (parameter, m, function->id)
        inside[*input++] = parameter;
    Id label = block_create(m, function);
    for (uint32_t i = e->member_count; i-- > 0;) {
        Id copy = inside[e->members[i]] = inst_clone(m, e->values[e->members[i]].id);
        if (m->lines)
            m->lines[copy] = 0; /* each call has its own */
        if (has_debug_info(m))
            m->sites[copy].at = (DebugLocation){0};
        FOR_ID_ARGS (arg, inst_at(m, copy)) {
            uint32_t index = m->scratch[ *arg = resolve(m, *arg)];
            if (index < e->value_count && e->values[index].id == *arg && inside[index] &&
                !expression_fixes(m, copy, *arg))
                *arg = inside[index];
        }
        ring_append(m, label, copy);
    }
    inst_emit(m, label, SpvOpReturnValue, 0, ARGS(inside[0]));
    return function->id;
}

static void replace_by_call(Outliner *o, Id function, const Id *ids)
{
    Module *m = o->m;
    const Expression *e = o->expression;
    uint32_t args[1 + MOST_INPUTS] = {function};
    for (uint32_t i = 0; i < o->inputs.count; i++) {
        uint32_t v = o->inputs.items[i];
        args[1 + i] = ids[v];
        o->facts.uses[ids[v]] -= e->values[v].uses - 1;
    }
    for (uint32_t i = 0; i < e->member_count; i++) {
        o->facts.epochs[ids[e->members[i]]] = 0;
        if (i)
            inst_remove(m, ids[e->members[i]]);
    }
    decorations_remove(m, ids[0], TRAITS_OWN);
    inst_rewrite(m, ids[0], SpvOpFunctionCall, (Args){args, 1 + o->inputs.count});
}

static void outline_best_first(Outliner *o)
{
    int64_t most = 0;
    for (uint32_t i = 0; i < o->shape_count; i++)
        most = o->shapes[i].gain > most ? o->shapes[i].gain : most;
    for (int64_t least = most; least >= 1; least = least * 3 / 4) {
        for (Shape *shape = o->shapes; shape < o->shapes + o->shape_count; shape++) {
            if (o->steps_left < 0 || growth_budget(o->m) < MOST_VALUES)
                return;
            if (shape->gain < least || (shape->gain = look_at(o, shape)) < least)
                continue;
            Id function = build_function(o);
            for (uint32_t at = 0; at < o->copies.count; at += o->expression->value_count)
                replace_by_call(o, function, o->copies.items + at);
            shape->gain = 0;
        }
    }
}

void outline_expressions(Job *job)
{
    Module *m = job->m;
    /* What feeds such an output has to look the same in every shader. */
    if (m->features & FEATURE_INVARIANT)
        return;
    intern_types(m, SpvOpTypeFunction);
    uint32_t first_new = m->function_count, before = 0;
    for (int round = 0; round < ROUNDS && m->function_count > before; round++) {
        before = m->function_count;
        ArenaMark mark = m->temp->top;
        Outliner o = {m,
                      expression_facts(m, first_new),
                      ARENA_ZEROED(m->temp, Expression, 1),
                      ARENA_ARRAY(m->temp, Shape, FIRST_SHAPES),
                      .shape_capacity = FIRST_SHAPES,
                      .steps_left = MOST_STEPS,
                      .taken = ARENA_ZEROED(m->temp, uint32_t, m->count)};
        find_shapes(&o);
        outline_best_first(&o);
        arena_release(m->temp, mark);
    }
}
