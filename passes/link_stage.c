#include "passes/link_stage.h"

#include "passes/variables.h"

typedef struct Trimmer {
    Module *m;
    Varyings outputs;
    ScalarKinds needed[SLOT_COUNT];
    uint32_t *uses; /* by id */
    bool is_mesh;
    List built; /* the output at hand and the values on the way to it, until one is cut */
} Trimmer;

static bool is_needed(const Trimmer *t, Part part)
{
    return part_touches(&t->outputs, part, t->needed);
}

static bool needs_member(const Trimmer *t, Part part, uint32_t first, uint32_t count)
{
    bool needed = false;
    for (uint32_t i = first; i < first + count; i++)
        needed |= is_needed(t, part_member(&t->outputs, part, i));
    return needed;
}

static void trim_value(Trimmer *t, Id user, Id *arg, Part part);

/* What is built for the write at hand may now lack members, and so may the output. */
static void note_cut(Trimmer *t)
{
    for (uint32_t i = 0; has_debug_info(t->m) && i < t->built.count; i++)
        debug_spoil(t->m, t->built.items[i]);
    t->built.count = 0;
}

static void trim_construct(Trimmer *t, Id construct, Part part)
{
    Module *m = t->m;
    uint32_t at = 0;
    FOR_ID_ARGS (arg, inst_at(m, construct)) {
        Id type = type_of(m, resolve(m, *arg));
        uint32_t lanes = type_lanes(m, part.type) ? type_lanes(m, type) : 0;
        uint32_t count = lanes ? lanes : 1;
        if (!needs_member(t, part, at, count) && !is_global(m, resolve(m, *arg))) {
            *arg = intern_undef(m, type);
            note_cut(t);
        } else if (!lanes) {
            trim_value(t, construct, arg, part_member(&t->outputs, part, at));
        }
        at += count;
    }
}

/* The lanes that nobody reads repeat one that is read. vector-dce follows that up. */
static void trim_shuffle(Trimmer *t, Id shuffle, Part part)
{
    Inst *inst = inst_at(t->m, shuffle);
    uint32_t *lanes = inst->args + 2;
    uint32_t count = inst->count - 2;
    uint32_t read = 0;
    while (read + 1 < count && !needs_member(t, part, read, 1))
        read++;
    for (uint32_t i = 0; i < count; i++) {
        if (!needs_member(t, part, i, 1)) {
            lanes[i] = lanes[read];
            note_cut(t);
        }
    }
}

static bool inserts_unread(const Trimmer *t, Id insert, Part part)
{
    const Inst *inst = inst_at(t->m, insert);
    for (uint32_t i = 2; i < inst->count; i++)
        part = part_member(&t->outputs, part, inst->args[i]);
    return !is_needed(t, part);
}

/* Cuts the unread members off the value at `arg`, where it is built for this one use. It goes only
 * as deep as the part's type. */
static void trim_value(Trimmer *t, Id user, Id *arg, Part part)
{
    Module *m = t->m;
    while (part.type && !part.is_arrayed && !part.is_built_in) {
        Id value = resolve(m, *arg);
        if (value >= t->outputs.id_limit || t->uses[value] != 1 || is_global(m, value))
            return;
        m->settled[user] = m->settled[value] = false;
        list_push(m->temp, &t->built, value);
        if (op_of(m, value) == SpvOpCompositeConstruct)
            trim_construct(t, value, part);
        else if (op_of(m, value) == SpvOpVectorShuffle)
            trim_shuffle(t, value, part);
        if (op_of(m, value) != SpvOpCompositeInsert)
            return;
        module_spend(m, 1, "inputs and outputs");
        if (inserts_unread(t, value, part)) {
            *arg = operand(m, value, 1);
            note_cut(t);
        } else {
            user = value;
            arg = &m->insts[value].args[1];
        }
    }
}

/*
 * True if its value is no longer used. Lavapipe mixes up a mesh shader's outputs if a variable is
 * written at only some of its locations, so there such a write stays, with zero.
 */
static bool trim_write(Trimmer *t, Id write)
{
    Module *m = t->m;
    Id pointer = operand(m, write, 0);
    Part part = varyings_part(&t->outputs, pointer);
    if (!part.count)
        return false;
    t->built.count = 0;
    list_push(m->temp, &t->built, pointer_variable(m, pointer));
    if (is_needed(t, part)) {
        if (op_of(m, write) == SpvOpStore && !t->is_mesh)
            trim_value(t, write, &m->insts[write].args[1], part);
        return false;
    }
    note_cut(t);
    if (!t->is_mesh || !is_needed(t, varyings_part(&t->outputs, pointer_variable(m, pointer)))) {
        inst_remove(m, write);
        return true;
    }
    Id type = type_pointee(m, type_of(m, pointer));
    if (is_global(m, operand(m, write, 1)) || has_trait(m, type, TRAIT_UNCOPYABLE))
        return false;
    inst_rewrite(m, write, SpvOpStore, ARGS(pointer, intern(m, SpvOpConstantNull, type, NO_ARGS)));
    return true;
}

/* True if a write went. */
static bool drop_writes(Trimmer *t)
{
    Module *m = t->m;
    List code = t->outputs.code;
    t->uses = ARENA_ZEROED(m->temp, uint32_t, m->count);
    for (uint32_t i = 0; i < code.count; i++)
        FOR_ID_ARGS (arg, inst_at(m, code.items[i]))
            t->uses[resolve(m, *arg)]++;
    bool dropped = false;
    for (uint32_t i = 0; i < code.count; i++)
        if (is_plain_write(m, code.items[i]))
            dropped |= trim_write(t, code.items[i]);
    if (has_debug_info(m))
        debug_forget_spoiled(m);
    return dropped;
}

static bool is_unmatched(const Varyings *outputs, Id variable, const StageLink *link)
{
    Part part = varyings_part(outputs, variable);
    return part.count && !part.is_built_in && !is_captured(outputs->m, variable) &&
           !part_touches(outputs, part, link->next->declared);
}

static void make_private(Module *m, Id variable, List uses)
{
    Id type = type_pointee(m, type_of(m, variable));
    decorations_remove(m, variable, TRAIT_OTHER);
    m->insts[variable].args[0] = SpvStorageClassPrivate;
    m->insts[variable].type =
        global_before(m, variable, SpvOpTypePointer, 0, ARGS(SpvStorageClassPrivate, type));
    traits_inherit(m, variable);
    for (uint32_t i = 0; i < uses.count; i++) {
        Inst *use = inst_at(m, uses.items[i]);
        if (is_access_chain(use->op))
            use->type = intern_pointer_type(m, SpvStorageClassPrivate, type_pointee(m, use->type));
    }
}

static bool is_not_private(const Module *m, Id variable, const void *context)
{
    (void)context;
    return variable_storage(m, variable) != SpvStorageClassPrivate;
}

/* An output that only its own invocation reads is an ordinary variable, which the passes know what
 * to do with. A struct is left out, since its members have decorations that only outputs may. */
static void privatize_unmatched(const Varyings *outputs, const StageLink *link)
{
    Module *m = outputs->m;
    module_clear_scratch(m);
    for (uint32_t i = 0; i < outputs->variables.count; i++)
        users_track(m, outputs->variables.items[i]);
    Users users = {0};
    FOR_FUNCTIONS (function, m)
        users_collect(m, &users, function);
    List uses = {0};
    for (uint32_t i = 0; i < outputs->variables.count; i++) {
        Id id = outputs->variables.items[i];
        Id type = innermost_type(m, id);
        if (is_unmatched(outputs, id, link) && variable_memory(m, id) == MEMORY_OWN &&
            op_of(m, type) != SpvOpTypeStruct && variable_can_hold(m, type) &&
            users_list_deep(m, &users, id, &uses))
            make_private(m, id, uses);
    }
    if (!version_at_least(m, 4))
        interface_filter(m, first_entry_point(m), is_not_private, NULL);
}

void link_drop_writes(Module *m, StageLink *link)
{
    if (!link->next)
        return;
    intern_globals(&(Job){.m = m});
    Trimmer t = {m, .outputs = varyings_find(m, SpvStorageClassOutput, &link->outputs),
                 .is_mesh = link->is_mesh};
    bool reads_back = false;
    for (uint32_t slot = 0; slot < SLOT_COUNT; slot++) {
        bool is_fixed =
            slot >= (link->feeds_rasterizer ? SLOT_FIRST_BUILT_IN : SLOT_OTHER_BUILT_INS);
        t.needed[slot] = is_fixed || link->next->read[slot] || link->outputs.read[slot];
        reads_back |= link->outputs.read[slot] && !link->next->read[slot];
    }
    privatize_unmatched(&t.outputs, link);
    link->may_gain_more = drop_writes(&t) && reads_back;
}

typedef struct Ends {
    const StageLink *link;
    Varyings inputs;
    Varyings outputs;
} Ends;

/* For a variable that the code does not mention. */
static bool is_needless(const Module *m, Id variable, const void *context)
{
    const Ends *ends = context;
    Part input = varyings_part(&ends->inputs, variable);
    if (input.count)
        return ends->link->has_previous && !input.is_built_in && !acts_without_uses(m, variable);
    return ends->link->next && is_unmatched(&ends->outputs, variable, ends->link);
}

void link_drop_variables(Module *m, StageLink *link)
{
    Slots *outputs = ARENA_ARRAY(m->temp, Slots, 1);
    Ends ends = {link, varyings_find(m, SpvStorageClassInput, &link->inputs),
                 varyings_find(m, SpvStorageClassOutput, outputs)};
    declare_passed_through(&ends.inputs, &link->outputs);
    remove_unused_globals(m, is_needless, &ends);
    varyings_find(m, SpvStorageClassInput, &link->inputs);
    link->has_run = true;
}
