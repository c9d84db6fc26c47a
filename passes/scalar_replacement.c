/* scalar-replacement: splits a struct or array variable into one for each member. Keeps the CFG. */
#include "passes/debug_stores.h"
#include "passes/variables.h"

/* Each whole load or store becomes one for each member; this many of those come free. */
enum { FREE_MEMBER_COPIES = 128, COPIES_PER_USE = 16 };

typedef struct Split {
    Module *m;
    Function *function;
    Users users;
    List work;
    Id variable; /* being split */
    Id type;
    uint32_t member_count;
    Id *members; /* 0 until needed */
} Split;

typedef struct Usage {
    uint64_t chains;
    uint64_t loads;
    uint64_t stores;
    bool written_in_part;
} Usage;

static bool is_only_loaded(const Split *s, Id chain)
{
    FOR_USERS (user, s->m, &s->users, chain)
        if (op_of(s->m, user) != SpvOpLoad)
            return false;
    return true;
}

static bool selects_known_member(const Split *s, Id chain)
{
    const Module *m = s->m;
    uint32_t index = 0;
    if (m->insts[chain].count < 2 || !constant_index(m, operand(m, chain, 1), &index))
        return false;
    Id member = type_member(m, s->type, index);
    if (m->insts[chain].count > 2 || !member)
        return member != 0;
    /* The member's variable takes its place, and may not have the very same pointer type. */
    FOR_USERS (user, m, &s->users, chain)
        if (!is_simple_use(m, user, chain) && op_of(m, user) != SpvOpExtInst)
            return false;
    return type_pointee(m, type_of(m, chain)) == member;
}

static bool find_usage(const Split *s, Usage *usage)
{
    const Module *m = s->m;
    FOR_USERS (user, m, &s->users, s->variable) {
        if (!is_simple_use(m, user, s->variable))
            return false;
        if (op_of(m, user) == SpvOpLoad) {
            usage->loads++;
        } else if (op_of(m, user) == SpvOpStore) {
            usage->stores++;
        } else if (selects_known_member(s, user)) {
            usage->chains++;
            usage->written_in_part |= !is_only_loaded(s, user);
        } else {
            return false;
        }
    }
    return true;
}

static bool is_worth_splitting(const Split *s)
{
    Usage usage = {0};
    if (!find_usage(s, &usage))
        return false;
    /* Resources cannot stay inside a value. Any other that is only ever made whole does better in
     * one piece. */
    bool must_split = has_trait(s->m, s->type, TRAITS_RESOURCE) && s->member_count;
    if (must_split && op_of(s->m, s->type) == SpvOpTypeStruct)
        return true;
    if (!must_split && (!usage.chains || (usage.loads && !usage.written_in_part)))
        return false;
    uint64_t whole = usage.loads + usage.stores;
    uint64_t copies = s->member_count * (whole ? whole : 1);
    return copies <= FREE_MEMBER_COPIES + COPIES_PER_USE * (usage.chains + whole) &&
           3 * copies <= growth_budget(s->m) + FREE_MEMBER_COPIES;
}

static bool can_split_initializer(const Split *s)
{
    Id initializer = variable_initializer(s->m, s->variable);
    for (uint32_t i = 0; initializer && i < s->member_count; i++)
        if (!constant_member(s->m, initializer, i))
            return false;
    return true;
}

static Id member_variable(Split *s, uint32_t index)
{
    Module *m = s->m;
    if (!s->members[index]) {
        Id whole = variable_initializer(m, s->variable);
        Id initializer = whole ? constant_member(m, whole, index) : 0;
        Id type = type_member(m, s->type, index);
        bool is_defined = op_of(m, initializer) != SpvOpUndef;
        Id member = variable_create(m, s->function, type, is_defined ? initializer : 0);
        decorations_copy(m, s->variable, member, TRAIT_RELAXED);
        if (has_debug_info(m))
            debug_split_variable(m, s->variable, index, member);
        if (type_is_aggregate(m, type))
            list_push(m->temp, &s->work, member);
        s->members[index] = member;
    }
    return s->members[index];
}

static void split_chain(Split *s, Id chain)
{
    Module *m = s->m;
    const Inst *inst = inst_at(m, chain);
    uint32_t index = 0;
    constant_index(m, operand(m, chain, 1), &index);
    Id member = member_variable(s, index);
    if (inst->count > 2) {
        inst_rewrite(m, chain, inst->op, args_join(m, ARGS(member), args_from(inst, 2)));
        users_add(m, &s->users, member, chain);
        return;
    }
    FOR_USERS (user, m, &s->users, chain)
        users_add(m, &s->users, member, user);
    inst_replace(m, chain, member);
}

/* The copies of a small aggregate are free, but come again at each level of a nested one. */
static void spend_on_members(const Split *s)
{
    module_spend(s->m, (uint64_t)s->member_count * WORK_PER_INSTRUCTION, "splitting variables");
}

static void split_load(Split *s, Id load)
{
    Module *m = s->m;
    spend_on_members(s);
    Id *values = ARENA_ARRAY(m->temp, Id, s->member_count);
    for (uint32_t i = 0; i < s->member_count; i++) {
        Id member = member_variable(s, i);
        values[i] = inst_emit(m, load, SpvOpLoad, type_member(m, s->type, i), ARGS(member));
        users_add(m, &s->users, member, values[i]);
    }
    inst_rewrite(m, load, SpvOpCompositeConstruct, (Args){values, s->member_count});
}

static void note_unread_member(const Split *s, Id store, uint32_t index)
{
    Module *m = s->m;
    const DebugValue args[] = {{.id = operand(m, store, 1)}, {.id = index}};
    DebugValue type = {.id = type_member(m, s->type, index)};
    debug_assign(m, store, s->variable, ARGS(index),
                 debug_recipe(m, SpvOpCompositeExtract, type, 1, args, 2));
}

/* A member without a variable by now is never read. */
static void split_store(Split *s, Id store)
{
    Module *m = s->m;
    spend_on_members(s);
    for (uint32_t i = 0; i < s->member_count; i++) {
        if (has_debug_info(m) && !s->members[i])
            note_unread_member(s, store, i);
        if (!s->members[i])
            continue;
        Id value = inst_emit(m, store, SpvOpCompositeExtract, type_member(m, s->type, i),
                             ARGS(operand(m, store, 1), i));
        users_add(m, &s->users, s->members[i],
                  inst_emit(m, store, SpvOpStore, 0, ARGS(s->members[i], value)));
    }
    inst_remove(m, store);
}

static void split_variable(Split *s)
{
    Module *m = s->m;
    s->members = ARENA_ZEROED(m->temp, Id, s->member_count);
    FOR_USERS (user, m, &s->users, s->variable) {
        if (op_of(m, user) == SpvOpLoad)
            split_load(s, user);
        else if (op_of(m, user) != SpvOpStore)
            split_chain(s, user);
    }
    FOR_USERS (user, m, &s->users, s->variable)
        if (op_of(m, user) == SpvOpStore)
            split_store(s, user);
    inst_remove(m, s->variable);
}

void scalar_replacement(Job *job, Function *function)
{
    Module *m = job->m;
    Split s = {.m = m, .function = function};
    uint32_t limit = job->member_limit;
    limit = limit && limit < MAX_OPERANDS ? limit : MAX_OPERANDS;
    s.work = users_of_aggregates(m, &s.users, function);
    while (s.work.count) {
        s.variable = list_pop(&s.work);
        s.type = type_pointee(m, type_of(m, s.variable));
        s.member_count = type_member_count(m, s.type);
        if (s.member_count <= limit && is_worth_splitting(&s) && can_split_initializer(&s)) {
            split_variable(&s);
            job->changes |= CHANGE_SPLIT;
        }
    }
}
