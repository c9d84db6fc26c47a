/* Random statements. Every loop has a counter that its body cannot write, so it ends. */
#include "tests/support/generator/generator.h"

enum { EXPRESSION_DEPTH = 3, HASH_FACTOR = 31, MOST_OBSERVED_MEMBERS = 2 };

static const Node *terminated(const Node *expression)
{
    return node_reworded(expression, "$0;\n");
}

static bool may_observe(const Generator *g)
{
    return !g->function || !g->function->pure;
}

const Node *statement_assign(const Node *place, const Node *value)
{
    return terminated(node_assign(place, value));
}

const Node *statement_declare(const Node *variable, const Node *value)
{
    return node_reworded(node_assign(variable, value), "$T $0;\n");
}

const Node *statement_observe(Generator *g, const Node *value)
{
    const Type *type = value->type;
    if (type->count) {
        const Node *all = NULL;
        int start = rng_below(g->rng, type->count);
        for (int i = 0; i < (type->size > MOST_ARGS ? MOST_OBSERVED_MEMBERS : type->count); i++)
            all =
                node_then(all, statement_observe(g, node_member(value, (start + i) % type->count)));
        return all;
    }
    if ((type->domain & INTEGER) && type->width == 64)
        value = node_operator(ADD, NODES(value, node_with_literal(SHIFT_RIGHT, value, 33)));
    const Node *scaled = node_with_literal(MULTIPLY, g->hash, HASH_FACTOR);
    const Node *word = node_convert(g->hash->type, value);
    return statement_assign(g->hash, node_operator(ADD, NODES(scaled, word)));
}

const Node *statements_observe(Generator *g, int first_variable)
{
    const Node *all = NULL;
    /* Some are left out, so that there is dead code too. */
    for (int i = first_variable; i < g->variable_count && may_observe(g); i++)
        if (g->variables[i].writable && !rng_one_in(g->rng, 5))
            all = node_then(all, statement_observe(g, g->variables[i].node));
    return all;
}

const Node *statement_return(Generator *g)
{
    const Node *value = NULL, *last = NULL;
    if (!g->function)
        last = statement_assign(node_member(g->program.results, 0), g->hash);
    else if (g->function->result)
        value = random_expression(g, g->function->result, 2);
    return node_then(last, node_make(NODE_RETURN, NULL, "return $0;\n", NODES(value)));
}

const Node *random_declaration(Generator *g)
{
    const Type *type = random_type(g);
    const Node *variable = variable_make(g, type, NULL), *statement;
    if (type->count && rng_one_in(g->rng, 4)) {
        /* Writes to parts of a value that is not defined yet. */
        statement = node_reworded(variable, "$T $0;\n");
        const Node *original = rng_one_in(g->rng, 2) ? random_place(g, type, false) : NULL;
        for (int i = 0; i < type->count; i++) {
            const Node *value = original && !rng_one_in(g->rng, 8)
                                    ? node_member(original, i)
                                    : random_expression(g, type->members[i], 1);
            statement = node_then(statement, statement_assign(node_member(variable, i), value));
        }
    } else {
        statement = statement_declare(variable, random_expression(g, type, EXPRESSION_DEPTH - 1));
    }
    /* An array that is only read can be read where it came from. */
    bool writable = !(type->domain & ARRAY) || rng_one_in(g->rng, 2);
    if (!writable && may_observe(g))
        statement =
            node_then(statement, statement_observe(g, random_part(g, variable, NULL, false)));
    variable_show(g, variable, writable);
    return statement;
}

const Node *random_shared_access(Generator *g)
{
    return rng_one_in(g->rng, 3) ? statement_observe(g, g->tile)
                                 : statement_assign(g->tile, random_update(g, g->tile, 1));
}

static const Node *random_assignment(Generator *g)
{
    if (g->tile && may_observe(g) && rng_one_in(g->rng, 6))
        return random_shared_access(g);
    const Node *place = random_place(g, NULL, true);
    if (!place)
        return random_declaration(g);
    const Node *value = rng_one_in(g->rng, 2) ? random_update(g, place, EXPRESSION_DEPTH - 1)
                                              : random_expression(g, place->type, EXPRESSION_DEPTH);
    return statement_assign(place, value);
}

const Node *random_call_statement(Generator *g)
{
    const Node *call = random_call(g, NULL, false);
    if (!call)
        return random_assignment(g);
    if (!call->type || rng_one_in(g->rng, 8))
        return terminated(call);
    const Node *variable = variable_make(g, call->type, NULL);
    variable_show(g, variable, true);
    return statement_declare(variable, call);
}

/* `left && call`, or either alone. NULL if there is neither. */
static const Node *maybe_with_call(Generator *g, const Node *left)
{
    const Node *call = rng_one_in(g->rng, 3) ? random_call(g, NULL, false) : NULL;
    if (!call || !call->type)
        return left;
    while (call->type->count)
        call = node_member(call, rng_below(g->rng, call->type->count));
    call = node_convert(type_vector(BOOL, 1), call);
    return left ? node_make(NODE_CHOICE, call->type, "($0 && $1)", NODES(left, call)) : call;
}

static const Node *random_condition(Generator *g)
{
    const Node *call = maybe_with_call(g, NULL);
    return call ? call : random_expression(g, type_vector(BOOL, 1), EXPRESSION_DEPTH - 1);
}

/* NULL if there is nowhere to go. */
static const Node *random_jump(Generator *g)
{
    int form = rng_below(g->rng, g->function ? 8 : 5);
    if (form < 2 && g->may_continue)
        return node_make(NODE_CONTINUE, NULL, "continue;\n", NULL);
    if (form < 4 && g->may_break)
        return node_make(NODE_BREAK, NULL, "break;\n", NULL);
    return g->may_return ? statement_return(g) : NULL;
}

/* Statements in a scope of their own. One block in `jump_odds` ends with a jump. */
static const Node *random_block(Generator *g, int depth, int jump_odds)
{
    int outer_variables = g->variable_count;
    bool jumps = rng_one_in(g->rng, jump_odds);
    const Node *block = random_statements(g, !jumps + rng_below(g->rng, 2), depth - 1);
    block = node_then(block, statements_observe(g, outer_variables));
    /* Shows which way was taken. */
    if (may_observe(g) && rng_one_in(g->rng, 2))
        block = node_then(block, statement_observe(g, node_literal(g->hash->type, g->names++)));
    if (jumps)
        block = node_then(block, random_jump(g));
    g->variable_count = outer_variables;
    return block;
}

static const Node *random_if(Generator *g, int depth)
{
    const Node *condition = random_condition(g);
    const Node *then = random_block(g, depth, g->may_break || g->function ? 2 : 6);
    const Node *otherwise = rng_one_in(g->rng, 3) ? random_block(g, depth, 5) : NULL;
    return node_make(NODE_CHOICE, NULL,
                     otherwise ? "if ($0) {\n$1} else {\n$2}\n" : "if ($0) {\n$1}\n",
                     NODES(condition, then, otherwise));
}

static const Node *random_switch(Generator *g, int depth)
{
    enum { LABELS = 4 };
    const Type *type = type_vector(INT, 1);
    const Node *selector = node_with_literal(AND, random_varying(g, type, 1), LABELS - 1);
    bool could_break = g->may_break;
    g->may_break = true;
    int count = 1 + rng_below(g->rng, LABELS);
    int first_label = rng_below(g->rng, LABELS);
    int default_case = rng_below(g->rng, count + 1);
    const Node *next = NULL;
    for (int i = 0; i < count; i++) {
        const Node *body = NULL;
        if (!next || !rng_one_in(g->rng, 6))
            body = node_reworded(random_block(g, depth, 5), "{\n$0}\n");
        if (body && !rng_one_in(g->rng, 3))
            body = node_then(body, node_make(NODE_BREAK, NULL, "break;\n", NULL));
        int label = i == default_case ? DEFAULT_LABEL : (first_label + i) % LABELS;
        Node *option =
            node_make(NODE_CASE, NULL,
                      i == default_case ? "default:\n$0$1" : test_format("case %d:\n$0$1", label),
                      NODES(body, next));
        option->number = label;
        next = option;
    }
    g->may_break = could_break;
    return node_make(NODE_SWITCH, NULL, "switch ($0) {\n$1}\n", NODES(selector, next));
}

static const Node *random_loop_body(Generator *g, int depth)
{
    bool could_break = g->may_break, could_continue = g->may_continue;
    g->may_break = g->may_continue = true;
    const Node *body = random_block(g, depth, 12);
    g->may_break = could_break;
    g->may_continue = could_continue;
    return body;
}

typedef struct Counting {
    const Node *start, *test, *step;
} Counting;

/* Brings a counter into scope. It stays near 16, so that no type wraps. */
static Counting random_counting(Generator *g)
{
    const Type *type = type_vector(rng_one_in(g->rng, 2) ? INT : random_scalar(g, INTEGER), 1);
    const Node *counter = variable_make(g, type, NULL);
    bool down = rng_one_in(g->rng, 4);
    int stride = 1 + rng_one_in(g->rng, 4);
    int start = down ? 16 : rng_below(g->rng, 2);
    int least = down ? 12 : 1;
    const Node *limit = rng_one_in(g->rng, 2) ? random_bounded(g, type, least, 3)
                                              : node_literal(type, least + rng_below(g->rng, 4));
    Operation test = (down ? GREATER : LESS) + rng_one_in(g->rng, 3);
    variable_show(g, counter, false);
    return (Counting){
        statement_declare(counter, node_literal(type, start)),
        node_operator(test, NODES(counter, limit)),
        node_assign(counter, node_with_literal(down ? SUBTRACT : ADD, counter, stride)),
    };
}

static const Node *random_loop(Generator *g, int depth)
{
    static const char *const hints[] = {"[[unroll]] ", "[[unroll]] ", "[[dont_unroll]] ", "", ""};
    int outer_variables = g->variable_count;
    Counting counting = random_counting(g);
    const Node *test = maybe_with_call(g, counting.test), *step = counting.step;
    const Node *call = rng_one_in(g->rng, 4) ? random_call(g, NULL, false) : NULL;
    if (call)
        step = node_make(NODE_SEQUENCE, NULL, "$0, $1", NODES(step, call));
    const Node *stepping_test = node_make(NODE_SEQUENCE, test->type, "$0, $1", NODES(step, test));
    const Node *body = random_loop_body(g, depth), *loop;
    g->variable_count = outer_variables;
    int form = rng_below(g->rng, 6);
    if (form == 0) {
        loop = node_make(NODE_LOOP, NULL, "while ($0) {\n$1}\n", NODES(stepping_test, body));
    } else if (form == 1) {
        loop = node_make(NODE_LOOP, NULL, "do {\n$1} while ($3);\n",
                         NODES(NULL, body, NULL, stepping_test));
    } else if (form == 2) {
        const Node *leave =
            node_make(NODE_CHOICE, NULL, "if (!$0)\n$2",
                      NODES(test, NULL, node_make(NODE_BREAK, NULL, "break;\n", NULL)));
        loop = node_make(NODE_LOOP, NULL, "for (;; $2) {\n$1}\n",
                         NODES(NULL, node_then(leave, body), step));
    } else {
        loop = node_make(NODE_LOOP, NULL, "for (; $0; $2) {\n$1}\n", NODES(test, body, step));
    }
    const char *format = test_format("%s$0", hints[rng_below(g->rng, TEST_COUNT(hints))]);
    return node_then(counting.start, node_reworded(loop, format));
}

static const Node *random_statement(Generator *g, int depth)
{
    int form = rng_below(g->rng, depth > 0 && g->fuel > 0 ? 18 : 8);
    g->fuel -= form < 8 ? 1 : 4;
    if (form < 1)
        return random_declaration(g);
    if (form < 6)
        return random_assignment(g);
    if (form < 8)
        return random_call_statement(g);
    if (form < 13)
        return random_if(g, depth);
    if (form < 16)
        return random_loop(g, depth);
    if (form < 17)
        return random_switch(g, depth);
    return node_make(
        NODE_LOOP, NULL, "do {\n$1} while ($3);\n",
        NODES(NULL, random_loop_body(g, depth), NULL, node_literal(type_vector(BOOL, 1), 0)));
}

const Node *random_statements(Generator *g, int count, int depth)
{
    const Node *all = NULL;
    for (int i = 0; i < count && (i == 0 || g->fuel > 0); i++)
        all = node_then(all, random_statement(g, depth));
    return all;
}
