/* Random expressions. Divisors, shifts and indices are bounded, so that all of it is defined. */
#include "tests/support/generator/generator.h"

static int64_t random_number(Generator *g, const Type *type)
{
    uint64_t sign = UINT64_C(1) << (type->width - 1);
    uint64_t bits = rng_bits(g->rng);
    if (type->domain & LOGICAL)
        return (int64_t)(bits & 1);
    const uint64_t numbers[] = {
        0,        1,         UINT64_MAX, 2,        bits % 16 - 8,
        bits % 8, bits % 32, sign,       sign - 1, sign >> bits % type->width,
        bits};
    enum { FIT_FOR_FLOATS = 7 };
    return (int64_t)
        numbers[rng_below(g->rng, type->domain & REAL ? FIT_FOR_FLOATS : TEST_COUNT(numbers))];
}

const Node *random_literal(Generator *g, const Type *type)
{
    if (!type->count || ((type->domain & PLAIN) && rng_one_in(g->rng, 3)))
        return node_literal(type, random_number(g, type));
    const Node *parts[MOST_ARGS] = {0};
    for (int i = 0; i < type->count; i++)
        parts[i] = random_literal(g, type->members[i]);
    return node_construct(type, parts);
}

/* Moves a constant into a variable, which leaves the folding to the optimizer. */
static const Node *hidden(Generator *g, const Node *value)
{
    if (!value->constant)
        return value;
    const char *name = test_format("k%d", g->names++);
    g->prologue = test_format("%s%s %s = %s;\n", g->prologue, value->type->name, name, value->text);
    Node *node = node_make(NODE_SEQUENCE, value->type, name, NODES(value));
    node->constant = false;
    return node;
}

const Node *random_varying(Generator *g, const Type *type, int depth)
{
    return hidden(g, random_expression(g, type, depth));
}

const Node *random_bounded(Generator *g, const Type *type, int least, int mask)
{
    if (rng_one_in(g->rng, 3))
        return node_literal(type, least + rng_below(g->rng, mask + 1));
    const Node *masked = node_with_literal(AND, random_varying(g, type, 0), mask);
    return least ? node_with_literal(ADD, masked, least) : masked;
}

static const Node *random_conversion(Generator *g, const Type *type, int depth)
{
    const Type *source = type_vector(random_scalar(g, PLAIN), type->size);
    const Node *value = random_varying(g, source, depth);
    if ((type->domain & REAL) && (source->domain & INTEGER))
        value =
            node_with_literal(SHIFT_RIGHT, node_with_literal(SHIFT_LEFT, value, source->width - 4),
                              source->width - 4);
    return node_convert(type, value);
}

/* The second operand. A repeat of the first lets identities and value numbering fire. */
static const Node *random_partner(Generator *g, const Node *left, int depth)
{
    return rng_one_in(g->rng, 10) ? left : random_expression(g, left->type, depth);
}

static Operation random_operation(Generator *g, const Type *type)
{
    for (;;) {
        Operation operation = rng_below(g->rng, rng_one_in(g->rng, 3) ? XOR + 1 : CONVERT);
        bool compares = operation >= LESS && operation <= NOT_EQUAL;
        if ((operators[operation].domains & type->domain) && (!compares || type->scalar == BOOL))
            return operation;
    }
}

const Node *random_update(Generator *g, const Node *left, int depth)
{
    const Type *type = left->type;
    if (type->domain & (ARRAY | STRUCT))
        return random_expression(g, type, depth);
    Operation operation = random_operation(g, type);
    const Node *args[MOST_ARGS] = {left};
    if (operation == REMAINDER && (type->domain & SIGNED))
        args[0] = node_with_literal(AND, left, (int64_t)(UINT64_MAX >> (65 - type->width)));
    if (operation == DIVIDE || operation == REMAINDER)
        args[1] = random_bounded(g, type, 1, 7);
    else if (operation == SHIFT_LEFT || operation == SHIFT_RIGHT)
        args[1] = random_bounded(g, type, 0, type->width - 1);
    else if (operation <= MULTIPLY && rng_one_in(g->rng, 3))
        args[1] = random_expression(g, type_vector(type->scalar, 1), depth);
    else if (operators[operation].arity > 1)
        args[1] = random_partner(g, left, depth);
    if (operators[operation].arity > 2)
        args[2] =
            random_expression(g, operation == SELECT ? type_vector(BOOL, type->size) : type, depth);
    if (operation <= XOR && args[1] && args[1]->type == type && rng_one_in(g->rng, 3))
        return node_operator(operation, NODES(args[1], left));
    return node_operator(operation, args);
}

static const Node *random_comparison(Generator *g, const Type *type, int depth)
{
    const Node *left = random_varying(g, type_vector(random_scalar(g, NUMBER), type->size), depth);
    const Node *right = random_partner(g, left, depth);
    return node_operator(LESS + rng_below(g->rng, NOT_EQUAL - LESS + 1), NODES(left, right));
}

static const Node *random_logic(Generator *g, const Type *type, int depth)
{
    int form = rng_below(g->rng, 7);
    const Type *vector = type_vector(BOOL, 2 + rng_below(g->rng, 3));
    const Node *left = random_varying(g,
                                      form < 4   ? type
                                      : form < 6 ? vector
                                                 : random_type(g),
                                      depth);
    if (form == 4)
        return node_make(NODE_SAME, type, "all($0)", NODES(left, node_literal(vector, 1)));
    if (form == 5)
        return node_operator(NOT, NODES(node_make(NODE_SAME, type, "(!any($0))",
                                                  NODES(left, node_literal(vector, 0)))));
    const Node *right = random_partner(g, left, depth);
    if (form == 6)
        return node_make(NODE_SAME, type, "($0 == $1)", NODES(left, right));
    return form < 2 ? node_make(NODE_CHOICE, type, "($0 && $1)", NODES(left, right))
                    : node_make(NODE_CHOICE, type, "($0 || $2)",
                                NODES(left, node_literal(type, 1), right));
}

static const Node *random_choice(Generator *g, const Type *type, int depth)
{
    const Node *condition = random_varying(g, type_vector(BOOL, 1), depth + 1);
    const Node *first = random_expression(g, type, depth);
    const Node *second = random_partner(g, first, depth);
    return node_make(NODE_CHOICE, type, "($0 ? $1 : $2)", NODES(condition, first, second));
}

/* The same random operation on each lane of a vector. */
static const Node *random_lanewise(Generator *g, const Node *vector, int depth)
{
    const Node *lanes[MOST_ARGS] = {0};
    const Rng start = *g->rng;
    for (int i = 0; i < vector->type->count; i++) {
        *g->rng = start;
        lanes[i] = random_update(g, node_member(vector, i), depth);
    }
    return node_construct(vector->type, lanes);
}

static const Node *random_construct(Generator *g, const Type *type, int depth)
{
    const Node *parts[MOST_ARGS] = {0};
    const Node *vector =
        (type->domain & PLAIN) && rng_one_in(g->rng, 4) ? random_place(g, type, false) : NULL;
    if (vector)
        return random_lanewise(g, vector, depth);
    if ((type->domain & PLAIN) && rng_one_in(g->rng, 5))
        return node_construct(type, NODES(random_expression(g, type->members[0], depth)));
    for (int i = 0, left = type->size; left > 0; left -= parts[i++]->type->size) {
        const Type *part = type->members[i];
        if ((type->domain & PLAIN) && rng_one_in(g->rng, 3))
            part = type_vector(type->scalar, 1 + rng_below(g->rng, left));
        parts[i] = part->count ? random_varying(g, part, depth) : random_expression(g, part, depth);
    }
    return node_construct(type, parts);
}

/* Constant factors are hidden from glslang, so that the optimizer gets to fold the product. */
static const Node *random_factor(Generator *g, const Type *type, bool is_constant, int depth)
{
    return is_constant ? hidden(g, random_literal(g, type)) : random_varying(g, type, depth);
}

/* A dot, outer or matrix product, or a transposition. */
static const Node *random_algebra(Generator *g, const Type *type, int depth)
{
    int columns = type->domain & MATRIX ? type->count : rng_one_in(g->rng, 2) ? type->size : 1;
    int rows = type->size / columns;
    bool is_constant = rng_one_in(g->rng, 3);
    if ((type->domain & MATRIX) && rng_one_in(g->rng, 3))
        return node_make(
            NODE_TRANSPOSE, type, "transpose($0)",
            NODES(random_factor(g, type_matrix(type->scalar, rows, columns), is_constant, depth)));
    int inner = (type->domain & MATRIX ? 1 : 2) + rng_below(g->rng, 2);
    const Node *left = random_factor(g, type_matrix(type->scalar, inner, rows), is_constant, depth);
    const Node *right = random_factor(g, type_matrix(type->scalar, columns, inner), is_constant, 0);
    const char *format = inner == 1    ? "outerProduct($0, $1)"
                         : type->count ? "($0 * $1)"
                                       : "dot($0, $1)";
    Node *node = node_make(NODE_PRODUCT, type, format, NODES(left, right));
    node->number = inner;
    return node;
}

static const Node *random_repacking(Generator *g, const Type *type, int depth)
{
    const Type *other = type_vector(random_scalar(g, UNSIGNED), 1);
    int bits = type->width * type->size, count = bits / other->width;
    if (!(other->domain & UNSIGNED) || count * other->width != bits || count > MOST_ARGS ||
        (count == 1) == (type->size == 1))
        return NULL;
    const char *format = test_format("%spack%d($0)", type->count ? "un" : "", type->width);
    return node_make(NODE_REPACK, type, format,
                     NODES(random_varying(g, type_vector(other->scalar, count), depth)));
}

/* A part of a value that is in no variable, such as a constant table. */
static const Node *random_extract(Generator *g, const Type *type, int depth)
{
    const Type *whole = random_type(g);
    if (!type_holds(whole, type))
        return NULL;
    const Node *value =
        rng_one_in(g->rng, 3) ? random_literal(g, whole) : random_varying(g, whole, depth);
    return random_part(g, value, type, false);
}

static bool shares_variable(const Node *a, const Node *b)
{
    while (a->kind != NODE_VARIABLE)
        a = a->args[0];
    while (b->kind != NODE_VARIABLE)
        b = b->args[0];
    return a == b;
}

static const Node *random_call_of(Generator *g, const Function *callee)
{
    const Node *args[MOST_ARGS] = {0};
    for (int i = 0; i < callee->count; i++) {
        const Type *type = callee->parameters[i]->type;
        bool writes = callee->directions[i] != IN;
        args[i] = writes ? random_place(g, type, true) : random_expression(g, type, 0);
        if (!args[i])
            return NULL;
        /* The order in which arguments are copied back is not defined. */
        for (int j = 0; writes && j < i; j++)
            if (callee->directions[j] != IN && shares_variable(args[i], args[j]))
                return NULL;
    }
    const char *text = test_format("%s(%s)", callee->name, node_list(args));
    Node *node = node_make(NODE_CALL, callee->result, text, args);
    node->callee = callee;
    node->constant = false;
    g->fuel -= callee->cost;
    return node;
}

const Node *random_call(Generator *g, const Type *result, bool pure)
{
    pure |= g->function && g->function->pure;
    int start = rng_below(g->rng, MOST_FUNCTIONS);
    for (int i = 0; i < g->function_count && g->fuel > 0; i++) {
        const Function *callee = g->functions[(start + i) % g->function_count];
        if ((!result || callee->result == result) && (callee->pure || !pure))
            return random_call_of(g, callee);
    }
    return NULL;
}

/* NULL if the form that was drawn does not suit the type. */
static const Node *random_compound(Generator *g, const Type *type, int depth)
{
    unsigned domain = type->domain;
    switch (rng_below(g->rng, 12)) {
    case 0:
        /* glslang 12 selects between arrays of vectors even where SPIR-V cannot. */
        return domain & ARRAY ? NULL : random_choice(g, type, depth);
    case 1:
        return random_call(g, type, true);
    case 2:
        return random_extract(g, type, depth);
    case 3:
        return domain & PLAIN ? random_conversion(g, type, depth) : NULL;
    case 4:
    case 5:
        return type->count ? random_construct(g, type, depth) : NULL;
    case 6:
    case 7:
        if (domain & LOGICAL)
            return type->count ? NULL : random_logic(g, type, depth);
        if (domain & UNSIGNED)
            return random_repacking(g, type, depth);
        return domain & (REAL | MATRIX) ? random_algebra(g, type, depth) : NULL;
    default:
        if ((domain & LOGICAL) && !rng_one_in(g->rng, 5))
            return random_comparison(g, type, depth);
        return domain & (ARRAY | STRUCT) ? NULL
                                         : random_update(g, random_varying(g, type, depth), depth);
    }
}

const Node *random_expression(Generator *g, const Type *type, int depth)
{
    const Node *node = NULL;
    g->fuel -= (type->size + 1) / 2;
    for (int tries = 0; tries < 2 && !node && depth > 0 && g->fuel > 0; tries++)
        node = random_compound(g, type, rng_below(g->rng, depth));
    if (node || rng_one_in(g->rng, g->literal_odds))
        return node ? node : random_literal(g, type);
    node = random_place(g, type, false);
    if (node || g->fuel <= 0)
        return node ? node : random_literal(g, type);
    return type->count ? random_construct(g, type, 0) : random_conversion(g, type, 0);
}
