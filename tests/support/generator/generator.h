/* The state of the generator, shared by the files that make each part of a shader. */
#ifndef SPVCACHE_TESTS_SUPPORT_GENERATOR_GENERATOR_H
#define SPVCACHE_TESTS_SUPPORT_GENERATOR_GENERATOR_H

#include "tests/support/generator/tree.h"
#include "tests/support/support.h"

enum { MOST_TYPES = 16, MOST_VARIABLES = 128, MOST_FUNCTIONS = 3 };

typedef struct Variable {
    const Node *node;
    bool writable;
} Variable;

typedef struct Generator {
    Rng *rng;
    Program program;
    /* A shader keeps to a few types, so that its values meet each other. */
    const Type *types[MOST_TYPES];
    int type_count;
    int literal_odds;                   /* one leaf in this many is a literal */
    Variable variables[MOST_VARIABLES]; /* those in scope, globals first */
    int variable_count;
    int global_count;
    const Function *functions[MOST_FUNCTIONS];
    int function_count;
    const Node *hash; /* the Private variable that gathers what the shader shows */
    const Node *tile; /* the invocation's element of a shared array; NULL without one */
    int names;        /* made so far */

    const Function *function; /* being made; NULL for main */
    const char *prologue;     /* its variables that stand for literals */
    int fuel;                 /* nodes that it may still grow by */
    bool may_break, may_continue, may_return;
} Generator;

/* scope.c */

const Type *random_type(Generator *g);
Scalar random_scalar(Generator *g, unsigned domains); /* one of the shader's; INT if none fits */
Node *variable_make(Generator *g, const Type *type, const char *name); /* NULL makes up a name */
void variable_show(Generator *g, const Node *variable, bool writable);
bool type_holds(const Type *whole, const Type *part);
const Node *random_part(Generator *g, const Node *whole, const Type *type, bool writing);
/* A variable, or part of one, of that type or of any if NULL. NULL if there is none. */
const Node *random_place(Generator *g, const Type *type, bool writing);

/* expressions.c. Only calls of impure functions have side effects, and only where asked for. */

const Node *random_literal(Generator *g, const Type *type);
const Node *random_expression(Generator *g, const Type *type, int depth);
const Node *random_varying(Generator *g, const Type *type, int depth); /* no constant to glslang */
/* From `least` to `least` + `mask`, where `mask` is one less than a power of two. */
const Node *random_bounded(Generator *g, const Type *type, int least, int mask);
const Node *random_update(Generator *g, const Node *left, int depth); /* an operation on `left` */
/* Of a function with that result, or with any if NULL. NULL if there is none. */
const Node *random_call(Generator *g, const Type *result, bool pure);

/* statements.c */

const Node *statement_declare(const Node *variable, const Node *value);
const Node *statement_assign(const Node *place, const Node *value);
const Node *statement_return(Generator *g);
const Node *statement_observe(Generator *g, const Node *value);   /* adds it to the hash */
const Node *statements_observe(Generator *g, int first_variable); /* hashes those from there on */
const Node *random_declaration(Generator *g);
const Node *random_call_statement(Generator *g);
const Node *random_shared_access(Generator *g);
const Node *random_statements(Generator *g, int count, int depth); /* in the present scope */

#endif
