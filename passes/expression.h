/*
 * A value with the instructions of its block that serve it alone, taken one at a time. Two
 * expressions with the same shape compute the same from their inputs.
 */
#ifndef SPVCACHE_PASSES_EXPRESSION_H
#define SPVCACHE_PASSES_EXPRESSION_H

#include "passes/pass.h"

enum { MOST_MEMBERS = 64, MOST_MEMBER_ARGS = 8, MOST_VALUES = 1 + MOST_MEMBERS * MOST_MEMBER_ARGS };

/* What expressions need to know about the ids that a module had at first. */
typedef struct ExpressionFacts {
    Module *m;
    uint32_t *uses;
    /* 0 if it cannot be in an expression. Else equal within a block as long as no memory changes.
     */
    uint32_t *epochs;
} ExpressionFacts;

typedef struct ExpressionValue {
    Id id;
    uint32_t uses; /* by members */
    bool is_member;
} ExpressionValue;

typedef struct Expression {
    ExpressionValue values[MOST_VALUES]; /* the members and the inputs; the result is the first */
    uint32_t value_count;
    uint32_t
        members[MOST_VALUES]; /* indices of values, each after its users; more may be waiting */
    uint32_t member_count;
    uint32_t waiting_end;
    uint32_t words;         /* of the members, with their decorations */
    uint32_t barred_inputs; /* no function could be given these, such as pointers */
    List shape;
    uint64_t hash; /* of the shape */
} Expression;

/* Calls of the functions from that index on count as pure. */
ExpressionFacts expression_facts(Module *m, uint32_t first_pure_function);

/* Whether a member's operand is part of the shape, as opposed to a value. */
bool expression_fixes(const Module *m, Id user, Id value);

/* Starts with no member. False if `result` cannot be one. Uses the scratch table. */
bool expression_start(const ExpressionFacts *facts, Expression *expression, Id result);

/* Takes one more member, or returns false. */
bool expression_grow(const ExpressionFacts *facts, Expression *expression);

#endif
