#include "ir/debug.h"

/* A longer chain of inlined calls is cut, which bounds the recursion over one. */
enum { DEEPEST_FRAME = 255 };

#define DEBUG_WORK "debug information"

void debug_unlink(Module *m, Id id)
{
    const Inst *inst = inst_at(m, id);
    m->sites[id].op = inst->op;
    m->sites[id].id_end = inst->id_end;
    if (m->sites[id].events)
        debug_events_append(m, inst->prev, debug_events_take(m, id));
}

void debug_replace(Module *m, Id id, Id replacement)
{
    if (!is_global(m, replacement))
        FOR_DECLARATIONS (declaration, m, id)
            debug_declare(m, replacement, declaration->part, declaration->at);
}

/* The events at a block's start go with its code, since the label may be given other work. */
void debug_move_tail(Module *m, Id first, Id label)
{
    Id source = m->insts[first].owner;
    Id before = m->insts[first].prev;
    if (before == source || op_of(m, before) == SpvOpPhi)
        for (Id id = source; id != first; id = m->insts[id].next)
            debug_events_append(m, m->insts[label].prev, debug_events_take(m, id));
    if (m->insts[label].prev == label)
        m->sites[label].at = m->sites[op_of(m, first) == SpvOpPhi ? source : first].at;
}

DebugEvent *debug_event_create(const Module *m, const DebugEvent *event)
{
    module_spend(m, sizeof *event / sizeof(uint32_t), DEBUG_WORK);
    DebugEvent *made = ARENA_ARRAY(m->arena, DebugEvent, 1);
    *made = *event;
    return made->next = made;
}

void debug_declare(Module *m, Id pointer, DebugPart part, DebugLocation at)
{
    module_spend(m, sizeof(DebugDeclaration) / sizeof(uint32_t), DEBUG_WORK);
    DebugDeclaration *made = ARENA_ARRAY(m->debug_arena, DebugDeclaration, 1);
    *made = (DebugDeclaration){m->sites[pointer].declarations, part, at};
    m->sites[pointer].declarations = made;
}

void debug_declare_at(Module *m, Id where, DebugValue value, DebugPart part, DebugLocation at)
{
    Id pointer = value.id;
    if (!is_global(m, pointer)) {
        debug_declare(m, pointer, part, at);
        return;
    }
    /* Passes remove stores to these two, and would not know of the other name. */
    if (op_of(m, pointer) != SpvOpVariable || m->insts[pointer].args[0] == SpvStorageClassPrivate ||
        m->insts[pointer].args[0] == SpvStorageClassOutput)
        return;
    DebugEvent event = {.kind = DEBUG_ALIASED, .part = part, .at = at, .value = value};
    debug_events_append(m, where, debug_event_create(m, &event));
}

DebugFrame *debug_frame_create(Module *m, uint32_t line, uint32_t scope, DebugFrame *caller)
{
    module_spend(m, sizeof(DebugFrame) / sizeof(uint32_t), DEBUG_WORK);
    caller = caller && caller->depth < DEEPEST_FRAME ? caller : NULL;
    DebugFrame *frame = ARENA_ARRAY(m->debug_arena, DebugFrame, 1);
    *frame = (DebugFrame){line, scope, caller, .depth = caller ? caller->depth + 1 : 0,
                          .index = m->frame_count++};
    return frame;
}

static DebugValue unknown_like(const Module *m, DebugValue value)
{
    DebugNode node = debug_node(m, m->sites, value);
    return debug_recipe(m, SpvOpUndef, debug_node_type(&node), 0, NULL, 0);
}

DebugEvent *debug_skip_block(Module *m, Id label)
{
    DebugEvent *unknown = NULL;
    Id id = label;
    do {
        FOR_EVENTS (event, debug_events_take(m, id)) {
            module_spend(m, 4, DEBUG_WORK);
            if (event->kind != DEBUG_ASSIGNED && event->kind != DEBUG_HIDDEN)
                continue;
            event->kind = DEBUG_ASSIGNED;
            event->at.line = event->expression = 0;
            event->value = unknown_like(m, event->value);
            unknown = debug_events_join(unknown, event->next = event);
        }
        id = m->insts[id].next;
    } while (id != label);
    return unknown;
}

void debug_merge_locations(Module *m, Id id, const Id *originals, uint32_t count)
{
    DebugLocation common = m->sites[originals[0]].at;
    for (uint32_t i = 1; i < count; i++) {
        DebugLocation other = m->sites[originals[i]].at;
        if (other.scope != common.scope || other.frame != common.frame)
            common = (DebugLocation){0, m->sites[id].at.scope, m->sites[id].at.frame};
        else if (other.line != common.line)
            common.line = 0;
    }
    m->sites[id].at = common;
}

DebugNode debug_node(const Module *m, const DebugSite *sites, DebugValue value)
{
    const DebugRecipe *recipe = value.recipe;
    if (recipe)
        return (DebugNode){{recipe->op, recipe->count, recipe->id_end, .holes = recipe->holes},
                           recipe};
    Id id = value.of_input ? 0 : resolve(m, value.id);
    DebugNode node = {.inst = m->insts[id]};
    if (node.inst.op == SpvOpNop) {
        node.inst.op = sites[id].op;
        node.inst.id_end = sites[id].id_end;
    }
    return node;
}

static DebugRecipe *recipe_create(const Module *m, const DebugRecipe *head)
{
    size_t size = sizeof *head + head->count * sizeof(DebugValue);
    module_spend(m, size / sizeof(uint32_t), DEBUG_WORK);
    return memcpy(arena_alloc(m->debug_arena, size), head, sizeof *head);
}

DebugValue debug_recipe(const Module *m, SpvOp op, DebugValue type, uint32_t id_end,
                        const DebugValue *args, uint32_t count)
{
    DebugRecipe *recipe = recipe_create(m, &(DebugRecipe){op, count, id_end, 0, type});
    for (uint32_t i = 0; i < count; i++)
        recipe->args[i] = args[i];
    return (DebugValue){.recipe = recipe};
}

/* Whether something can be said of its value once the instruction has gone. */
static bool has_recipe(SpvOp op)
{
    OpKind kind = grammar_ops[op].kind;
    return kind == KIND_TYPE || kind == KIND_CONSTANT || kind == KIND_SPEC_CONSTANT ||
           (op >= SpvOpCompositeConstruct && op <= SpvOpCopyObject);
}

static DebugValue map_within(const DebugMap *map, DebugValue value, int *nodes_left)
{
    if (value.of_input || (!value.id && !value.recipe))
        return value;
    DebugValue mapped = {0};
    if (value.id && map->translate(map->context, resolve(map->from, value.id), &mapped))
        return mapped;
    if (--*nodes_left < 0)
        return (DebugValue){0};
    DebugNode node = debug_node(map->from, map->from->sites, value);
    const Inst *inst = &node.inst;
    DebugValue type = map_within(map, debug_node_type(&node), nodes_left);
    if (!has_recipe(inst->op) || inst->count > *nodes_left)
        return debug_recipe(map->to, SpvOpUndef, type, 0, NULL, 0);
    *nodes_left -= inst->count;
    DebugRecipe *recipe = recipe_create(
        map->to, &(DebugRecipe){inst->op, inst->count, inst->id_end, inst->holes, type});
    for (uint32_t i = 0; i < inst->count; i++) {
        DebugValue arg = debug_node_arg(&node, i);
        recipe->args[i] = debug_node_has_id(&node, i) ? map_within(map, arg, nodes_left) : arg;
    }
    return (DebugValue){.recipe = recipe};
}

DebugValue debug_map_value(const DebugMap *map, DebugValue value)
{
    int nodes_left = MOST_DEBUG_NODES;
    return map_within(map, value, &nodes_left);
}

DebugEvent *debug_map_events(const DebugMap *map, DebugEvent *events)
{
    DebugEvent *copies = NULL;
    FOR_EVENTS (event, events) {
        copies = debug_events_join(copies, debug_event_create(map->to, event));
        copies->value = debug_map_value(map, event->value);
    }
    return copies;
}

void debug_map_block(const DebugMap *map, Id label)
{
    const Module *m = map->from;
    Id id = label;
    do {
        module_spend(m, 1, DEBUG_WORK);
        FOR_EVENTS (event, m->sites[id].events) {
            module_spend(m, 2, DEBUG_WORK);
            event->value = debug_map_value(map, event->value);
        }
        id = m->insts[id].next;
    } while (id != label);
}

static bool find_unspoiled(const void *context, Id id, DebugValue *value)
{
    const Module *m = context;
    value->id = m->sites[id].is_spoiled ? 0 : id;
    return !value->id || is_global(m, id) || is_present(m, id);
}

void debug_forget_spoiled(Module *m)
{
    DebugMap map = {m, m, find_unspoiled, m};
    FOR_FUNCTIONS (function, m)
        for (uint32_t i = 0; i < function->labels.count; i++)
            if (op_of(m, function->labels.items[i]) == SpvOpLabel)
                debug_map_block(&map, function->labels.items[i]);
}
