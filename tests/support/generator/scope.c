/* Chooses among the types and variables that are in scope, and among their parts. */
#include "tests/support/generator/generator.h"

const Type *random_type(Generator *g)
{
    return g->types[rng_below(g->rng, g->type_count)];
}

Scalar random_scalar(Generator *g, unsigned domains)
{
    int start = rng_below(g->rng, g->type_count);
    for (int i = 0; i < g->type_count; i++) {
        const Type *type = g->types[(start + i) % g->type_count];
        if (type->domain & domains)
            return type->scalar;
    }
    return INT;
}

Node *variable_make(Generator *g, const Type *type, const char *name)
{
    Node *node = node_make(NODE_VARIABLE, type, name ? name : test_format("v%d", g->names++), NULL);
    node->number = g->program.memory_size;
    g->program.memory_size += type->size;
    return node;
}

void variable_show(Generator *g, const Node *variable, bool writable)
{
    if (g->variable_count < MOST_VARIABLES)
        g->variables[g->variable_count++] = (Variable){variable, writable};
}

static bool can_swizzle(const Type *whole, const Type *part)
{
    return (whole->domain & PLAIN) && (part->domain & PLAIN) && whole->scalar == part->scalar &&
           whole->count >= part->size;
}

bool type_holds(const Type *whole, const Type *part)
{
    bool holds = whole == part || can_swizzle(whole, part);
    for (int i = 0; i < whole->count && !holds; i++)
        holds = type_holds(whole->members[i], part);
    return holds;
}

static const Node *random_swizzle(Generator *g, const Node *vector, const Type *type, bool writing)
{
    char letters[MOST_ARGS + 1] = "";
    int components = 0, used = 0;
    for (int i = 0; i < type->size;) {
        int component = rng_below(g->rng, vector->type->count);
        if (writing && (used >> component & 1))
            continue;
        used |= 1 << component;
        components |= component << 2 * i;
        letters[i++] = "xyzw"[component];
    }
    Node *node = node_make(NODE_SWIZZLE, type, test_format("$0.%s", letters), NODES(vector));
    node->number = components;
    return node;
}

static const Node *random_element(Generator *g, const Node *whole)
{
    const Type *type = type_vector(rng_one_in(g->rng, 2) ? INT : UINT, 1);
    const Node *index = random_bounded(g, type, 0, whole->type->count == 2 ? 1 : 3);
    if (whole->type->count == 3)
        index = node_with_literal(MINIMUM, index, 2);
    return node_make(NODE_MEMBER, whole->type->members[0], "$0[$1]", NODES(whole, index));
}

const Node *random_part(Generator *g, const Node *whole, const Type *type, bool writing)
{
    const Type *outer = whole->type;
    if (type ? outer == type && (!can_swizzle(outer, type) || !rng_one_in(g->rng, 3))
             : !outer->count || rng_one_in(g->rng, 3))
        return whole;
    if ((outer->domain & PLAIN) && (type ? type->count > 0 : rng_one_in(g->rng, 2))) {
        type = type ? type : type_vector(outer->scalar, 2 + rng_below(g->rng, outer->count - 1));
        return random_swizzle(g, whole, type, writing);
    }
    int index = rng_below(g->rng, outer->count);
    while (type && !type_holds(outer->members[index], type))
        index = (index + 1) % outer->count;
    int odds = outer->domain & ARRAY ? 3 : 8;
    bool dynamic = !(outer->domain & STRUCT) && g->fuel > 0 && rng_one_in(g->rng, odds);
    return random_part(g, dynamic ? random_element(g, whole) : node_member(whole, index), type,
                       writing);
}

const Node *random_place(Generator *g, const Type *type, bool writing)
{
    int first = writing && g->function && g->function->pure ? g->global_count : 0;
    const Node *chosen = NULL;
    for (int i = first, weights = 0; i < g->variable_count; i++) {
        const Variable *variable = &g->variables[i];
        if ((writing && !variable->writable) || (type && !type_holds(variable->node->type, type)))
            continue;
        int weight = i < g->global_count ? 1 : 3;
        weights += weight;
        chosen = rng_below(g->rng, weights) < weight ? variable->node : chosen;
    }
    return chosen ? random_part(g, chosen, type, writing) : NULL;
}
