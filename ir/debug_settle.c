#include "ir/debug_settle.h"

#include "ir/constants.h"

typedef struct Settler {
    const DebugPlace *place;
    const DebugEvent *event;
    DebugEvent *settled; /* from that event */
    int nodes_left;
    bool knows_something;
} Settler;

static bool reaches(const DebugPlace *place, Id id)
{
    const Module *m = place->globals->m;
    if (!is_in_block(m, id))
        return m->insts[id].owner == place->function->id;
    uint32_t home = block_of(m, id);
    return function_around(m, id) == place->function->id &&
           (home == place->block ? m->scratch[id]
                                 : dominates(place->function->cfg, home, place->block));
}

/* Naming a global variable in a function is a use, which its entry points would have to list. */
static bool may_be_named(const Module *m, Id variable)
{
    if (!version_at_least(m, 4) && m->insts[variable].args[0] != SpvStorageClassInput)
        return true;
    FOR_RING (id, m, SECTION_ENTRIES) {
        bool is_listed = op_of(m, id) != SpvOpEntryPoint;
        module_spend(m, 1 + m->insts[id].id_end, "debug information");
        FOR_ID_ARGS (arg, inst_at(m, id))
            is_listed |= *arg == variable;
        if (!is_listed)
            return false;
    }
    return true;
}

/* A logical pointer is no value, and only its own block may use an OpSampledImage. */
static bool can_be_shown(const Module *m, Id id)
{
    Id type = type_of(m, id);
    return type && op_of(m, id) != SpvOpUndef && op_of(m, id) != SpvOpSampledImage &&
           (!type_is_pointer(m, type) ||
            type_storage(m, type) == SpvStorageClassPhysicalStorageBuffer);
}

/* The id that holds the value here, or 0. */
static Id find_id(const DebugPlace *place, DebugValue value)
{
    const Module *m = place->globals->m;
    bool is_local = value.id && is_present(m, value.id) && !is_global(m, value.id);
    Id id = is_local ? value.id : debug_global_for(place->globals, value);
    if (!can_be_shown(m, id) || debug_is_spoiled(place->globals, id))
        return 0;
    return !is_local || reaches(place, id) ? id : 0;
}

static Id find_alias(const DebugPlace *place, DebugValue value)
{
    Id id = debug_global_for(place->globals, value);
    return op_of(place->globals->m, id) == SpvOpVariable && may_be_named(place->globals->m, id) ? id
                                                                                                : 0;
}

static void add(Settler *s, DebugPart part, DebugValue value)
{
    DebugEvent *event = debug_event_create(s->place->globals->m, s->event);
    event->part = part;
    event->value = value;
    s->settled = debug_events_join(s->settled, event);
    s->knows_something |= value.id != 0;
}

static DebugNode node_of(const Settler *s, DebugValue value)
{
    const DebugGlobals *g = s->place->globals;
    value = debug_own_value(g, value);
    return debug_node(g->m, g->sites, debug_is_spoiled(g, value.id) ? (DebugValue){0} : value);
}

static DebugNode type_node_of(const Settler *s, const DebugNode *node)
{
    return node_of(s, debug_node_type(node));
}

static bool lists_members(const DebugNode *node)
{
    return node->inst.op == SpvOpCompositeConstruct || node->inst.op == SpvOpConstantComposite;
}

/* How many members of a list of them operand `index` fills; 0 if that cannot be told. */
static uint32_t members_filled(const Settler *s, const DebugNode *node, uint32_t index)
{
    SpvOp whole = type_node_of(s, node).inst.op;
    if (whole != SpvOpTypeVector)
        return whole == SpvOpTypeMatrix || whole == SpvOpTypeArray || whole == SpvOpTypeStruct;
    DebugNode arg = node_of(s, debug_node_arg(node, index));
    DebugNode type = type_node_of(s, &arg);
    return type.inst.op == SpvOpTypeVector ? debug_node_arg(&type, 1).id : type.inst.op != SpvOpNop;
}

/* What an OpCompositeExtract gives, if its composite was made of whole members. */
static bool find_member(const Settler *s, const DebugNode *extract, DebugValue *member)
{
    *member = debug_node_arg(extract, 0);
    for (uint32_t i = 1; i < extract->inst.count; i++) {
        DebugNode node = node_of(s, *member);
        uint32_t index = debug_node_arg(extract, i).id;
        if (!lists_members(&node) || index >= node.inst.count)
            return false;
        for (uint32_t before = 0; before <= index && before < MAX_LANES; before++)
            if (members_filled(s, &node, before) != 1)
                return false;
        *member = debug_node_arg(&node, index);
    }
    return true;
}

static void describe(Settler *s, DebugPart part, DebugValue value, bool is_unknown_already);

static void describe_members(Settler *s, DebugPart part, const DebugNode *node)
{
    for (uint32_t i = 0, index = 0; i < node->inst.count && s->nodes_left > 0; i++) {
        uint32_t filled = members_filled(s, node, i);
        DebugPart member = part;
        if (!filled || !debug_part_push(&member, index))
            return;
        if (filled == 1)
            describe(s, member, debug_node_arg(node, i), true);
        index += filled;
    }
}

static bool find_inserted_part(const DebugNode *insert, DebugPart *part)
{
    for (uint32_t i = 2; i < insert->inst.count; i++)
        if (!debug_part_push(part, debug_node_arg(insert, i).id))
            return false;
    return true;
}

/* A composite that has gone may still have its members. */
static void describe(Settler *s, DebugPart part, DebugValue value, bool is_unknown_already)
{
    Module *m = s->place->globals->m;
    value = debug_own_value(s->place->globals, value);
    Id id = find_id(s->place, value);
    if (id) {
        add(s, part, (DebugValue){.id = id});
        return;
    }
    DebugNode node = node_of(s, value);
    SpvOp op = --s->nodes_left > 0 && !s->event->expression ? node.inst.op : SpvOpNop;
    DebugValue member = {0};
    DebugPart inserted = part;
    if (op == SpvOpCopyObject) {
        describe(s, part, debug_node_arg(&node, 0), is_unknown_already);
    } else if (op == SpvOpCompositeExtract && find_member(s, &node, &member)) {
        describe(s, part, member, is_unknown_already);
    } else if (op == SpvOpCompositeInsert && find_inserted_part(&node, &inserted)) {
        describe(s, part, debug_node_arg(&node, 1), is_unknown_already);
        describe(s, inserted, debug_node_arg(&node, 0), false);
    } else {
        if (!is_unknown_already)
            add(s, part, debug_recipe(m, SpvOpUndef, debug_node_type(&node), 0, NULL, 0));
        if (op != SpvOpNop && lists_members(&node))
            describe_members(s, part, &node);
    }
}

DebugEvent *debug_settle(const DebugPlace *place, DebugEvent *events)
{
    DebugEvent *settled = NULL;
    FOR_EVENTS (event, events) {
        DebugValue value = debug_own_value(place->globals, event->value);
        Id id = event->kind == DEBUG_ALIASED ? find_alias(place, value) : find_id(place, value);
        if (id || event->kind == DEBUG_SHOWN) {
            event->value = (DebugValue){.id = id};
            settled = debug_events_join(settled, event->next = event);
            continue;
        }
        Settler s = {place, event, .nodes_left = MOST_DEBUG_NODES / 2};
        describe(&s, event->part, event->value, false);
        if (s.knows_something || event->kind == DEBUG_ASSIGNED || event->kind == DEBUG_HIDDEN)
            settled = debug_events_join(settled, s.settled);
    }
    return settled;
}
