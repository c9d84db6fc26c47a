/*
 * copy-propagate-arrays: a local struct or array that is filled once and then only read is a copy.
 * Reads go to the original instead: memory that does not change before the last of them, or the
 * first local that holds the same constant. Keeps the CFG.
 */
#include "passes/debug_stores.h"
#include "passes/gather_stores.h"
#include "passes/origin.h"
#include "passes/variables.h"

enum {
    STEPS_PER_INSTRUCTION = 16, /* for finding origins; past that, copies stay */
    FREE_LOADS = 32,            /* of members, in place of loads that cannot be whole */
};

typedef struct Copier {
    Module *m;
    const Cfg *cfg;
    Users users;
    Timeline timeline;
    uint32_t steps_left;
    List uses;     /* of the variable at hand, at any depth */
    List accesses; /* its loads and stores, in order */
    List holders;  /* constants whose `position` names the variable that holds them */
} Copier;

static void hold_constant(Copier *c, Id variable, Id constant)
{
    Module *m = c->m;
    Id holder = m->position[constant];
    if (holder && type_of(m, holder) == type_of(m, variable) &&
        decorations_equal(m, holder, variable)) {
        inst_replace(m, variable, holder);
        return;
    }
    inst_rewrite(m, variable, SpvOpVariable, ARGS(SpvStorageClassFunction, constant));
    m->position[constant] = variable;
    list_push(m->temp, &c->holders, constant);
}

/* The length of a path bounds the recursion, here and below. */
static bool can_load(const Module *m, const Origin *origin, Path *read, Id type,
                     uint32_t *members_left)
{
    Path part;
    if (!origin_is_scattered(origin, read)) {
        if (!origin_part(m, origin, read, &part))
            return false;
        if (!origin_needs_members(m, origin, &part, type))
            return path_type(m, &part) == type;
    }
    uint32_t count = type_member_count(m, type);
    if (count > *members_left)
        return false;
    *members_left -= count;
    for (uint32_t i = 0; i < count; i++) {
        if (!path_push(read, i) ||
            !can_load(m, origin, read, type_member(m, type, i), members_left))
            return false;
        read->count--;
    }
    return true;
}

/* Turns `id` into the value that the copy has at `read`. */
static void load_part(Module *m, const Origin *origin, Path *read, Id id)
{
    Id type = type_of(m, id);
    Path part;
    if (!origin_is_scattered(origin, read) && origin_part(m, origin, read, &part) &&
        !origin_needs_members(m, origin, &part, type)) {
        inst_rewrite(m, id, SpvOpLoad, ARGS(path_emit(m, id, &part)));
        /* If the original is a local too, it now has a user that is on no list. */
        users_untrack(m, part.variable);
        return;
    }
    uint32_t count = type_member_count(m, type);
    Id *members = ARENA_ARRAY(m->temp, Id, count);
    for (uint32_t i = 0; i < count; i++) {
        members[i] = inst_emit(m, id, SpvOpUndef, type_member(m, type, i), NO_ARGS);
        path_push(read, i);
        load_part(m, origin, read, members[i]);
        read->count--;
    }
    inst_rewrite(m, id, SpvOpCompositeConstruct, (Args){members, count});
}

static bool can_read_the_original(Copier *c, const Origin *origin)
{
    Module *m = c->m;
    Id last_read = c->accesses.items[c->accesses.count - 1];
    if (origin->first_load &&
        origin->next_write <= timeline_end_of_reach(m, &c->timeline, origin->first_load, last_read))
        return false;
    uint32_t allowed = FREE_LOADS + 2 * origin->size;
    uint32_t members_left = allowed;
    for (uint32_t i = 1; i < c->accesses.count; i++) {
        Id load = c->accesses.items[i];
        Path read;
        if (!path_of_pointer(m, operand(m, load, 0), &read) ||
            !can_load(m, origin, &read, type_of(m, load), &members_left))
            return false;
    }
    return c->accesses.count + 2 * (allowed - members_left) <= growth_budget(m);
}

static bool read_the_original(Copier *c, Id variable, Id store)
{
    Module *m = c->m;
    Origin origin;
    if (!find_origin(m, &c->timeline, operand(m, store, 1), &c->steps_left, &origin) ||
        !can_read_the_original(c, &origin))
        return false;
    for (uint32_t i = 1; i < c->accesses.count; i++) {
        Id load = c->accesses.items[i];
        Path read;
        path_of_pointer(m, operand(m, load, 0), &read);
        load_part(m, &origin, &read, load);
        c->timeline.moments[load].next_write = origin.next_write;
    }
    for (uint32_t i = 0; i < c->uses.count; i++)
        if (is_access_chain(op_of(m, c->uses.items[i])))
            inst_remove(m, c->uses.items[i]);
    if (has_debug_info(m))
        debug_assign(m, store, variable, NO_ARGS, (DebugValue){.id = operand(m, store, 1)});
    inst_remove(m, variable);
    return true;
}

/* Whether the first access, a `store` of the whole or none, is the only write and runs first. */
static bool is_only_read_after(const Copier *c, Id store)
{
    const Module *m = c->m;
    for (uint32_t i = store ? 1 : 0; i < c->accesses.count; i++) {
        Id access = c->accesses.items[i];
        if (op_of(m, access) != SpvOpLoad ||
            (store && !dominates(c->cfg, block_of(m, store), block_of(m, access))))
            return false;
    }
    return true;
}

/* True if its reads now go to other memory, where they may meet equal ones. */
static bool propagate(Copier *c, Id variable)
{
    Module *m = c->m;
    Id first = c->accesses.items[0];
    Id store = op_of(m, first) == SpvOpStore && operand(m, first, 0) == variable ? first : 0;
    Id initializer = variable_initializer(m, variable);
    if ((store && initializer) || !is_only_read_after(c, store))
        return false;
    Id value = store ? operand(m, store, 1) : initializer;
    if (is_constant(m, value))
        hold_constant(c, variable, value);
    else if (!store || !read_the_original(c, variable, store))
        return false;
    if (store)
        inst_remove(m, store);
    return !is_constant(m, value);
}

/* False if there are none, or if a use is not understood. */
static bool list_accesses(Copier *c, Id variable)
{
    Module *m = c->m;
    c->accesses.count = 0;
    if (!users_list_deep(m, &c->users, variable, &c->uses))
        return false;
    for (uint32_t i = 0; i < c->uses.count; i++)
        if (!is_access_chain(op_of(m, c->uses.items[i])))
            list_push(m->temp, &c->accesses, c->uses.items[i]);
    timeline_sort(m, &c->timeline, &c->accesses, &c->accesses);
    return c->accesses.count > 0;
}

/* A copy of a copy comes after it, and can then go straight to the original. */
static void sort_by_first_use(Copier *c, List *variables)
{
    List first_uses = {0};
    for (uint32_t i = 0; i < variables->count; i++) {
        Id oldest = variables->items[i];
        FOR_USERS (user, c->m, &c->users, variables->items[i])
            oldest = user;
        list_push(c->m->temp, &first_uses, oldest);
    }
    timeline_sort(c->m, &c->timeline, variables, &first_uses);
}

static bool is_stored_to(const Copier *c, Id pointer)
{
    FOR_USERS (user, c->m, &c->users, pointer)
        if (op_of(c->m, user) == SpvOpStore)
            return true;
    return false;
}

/* Most arrays that are still variables are working memory, which is no copy of anything. */
static bool is_only_filled_by_index(const Copier *c, Id variable)
{
    const Module *m = c->m;
    bool by_index = false;
    FOR_USERS (user, m, &c->users, variable) {
        if (!is_access_chain(op_of(m, user)) || m->insts[user].count < 2)
            continue;
        bool varies = !is_constant(m, operand(m, user, 1));
        bool is_stored = is_stored_to(c, user);
        if (is_stored && !varies)
            return false;
        by_index |= is_stored;
    }
    return by_index;
}

static List list_candidates(Copier *c, Function *function)
{
    List variables = users_of_aggregates(c->m, &c->users, function);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < variables.count; i++)
        if (!is_only_filled_by_index(c, variables.items[i]))
            variables.items[kept++] = variables.items[i];
    variables.count = kept;
    return variables;
}

void copy_propagate_arrays(Job *job, Function *function)
{
    Module *m = job->m;
    Copier c = {.m = m};
    List variables = list_candidates(&c, function);
    if (!variables.count)
        return;
    c.cfg = cfg_with_dominators(m, function);
    c.timeline = timeline_build(m, c.cfg);
    c.steps_left = STEPS_PER_INSTRUCTION * c.timeline.length;
    sort_by_first_use(&c, &variables);
    for (uint32_t i = 0; i < variables.count; i++) {
        Id variable = variables.items[i];
        if (!list_accesses(&c, variable))
            continue;
        bool gathered = gather_stores(m, variable, &c.accesses);
        if (propagate(&c, variable) || gathered)
            job->changes |= CHANGE_RESHAPED;
    }
    for (uint32_t i = 0; i < c.holders.count; i++)
        m->position[c.holders.items[i]] = 0;
}
