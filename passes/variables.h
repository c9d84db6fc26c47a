/* Making Function variables, and finding who uses a variable. */
#ifndef SPVCACHE_PASSES_VARIABLES_H
#define SPVCACHE_PASSES_VARIABLES_H

#include "passes/memory.h"

/* Whether a Function variable may hold a `type`. */
bool variable_can_hold(const Module *m, Id type);

/* A new variable that holds a `type`. `initializer` may be 0. */
Id variable_create(Module *m, const Function *function, Id type, Id initializer);

/* Moves a variable to the start of a function. */
void variable_hoist(Module *m, const Function *function, Id variable);

/*
 * The users of chosen pointers, and of the access chains made from them. A pointer's scratch entry
 * is the chain of its users; links are even, which leaves a bit to say that it is tracked.
 */
typedef struct Users {
    Chains chains;
} Users;

static inline void users_track(Module *m, Id pointer)
{
    m->scratch[pointer] |= 1;
}

static inline void users_untrack(Module *m, Id pointer)
{
    m->scratch[pointer] = 0;
}

static inline void users_add(Module *m, Users *users, Id pointer, Id user)
{
    uint32_t chain = m->scratch[pointer] & ~1U;
    chain_push(m->temp, &users->chains, &chain, user);
    m->scratch[pointer] = chain | 1;
}

/* Records the function's uses of every tracked pointer. */
void users_collect(Module *m, Users *users, Function *function);

/* Tracks the function's struct and array variables, collects their users, and lists them. */
List users_of_aggregates(Module *m, Users *users, Function *function);

/* Latest first. */
#define FOR_USERS(user, m, users, pointer)                                                         \
    FOR_CHAIN (user, &(users)->chains, (m)->scratch[pointer] & ~1U)

/* Lists a variable's users at any depth, each access chain before its own users. False if one of
 * them is not a plain load, a plain store to it or an access chain. */
bool users_list_deep(Module *m, const Users *users, Id variable, List *list);

/* Whether `user` is a plain load of `pointer`, a plain store to it, or an access chain on it. */
bool is_simple_use(const Module *m, Id user, Id pointer);

/* Stores each value of `phi` at the end of the block that it comes from. The load stays where the
 * phi was, so the caller sees to it that no phi follows. */
void phi_to_load(Module *m, Id phi, Id variable);

#endif
