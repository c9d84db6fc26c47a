/* Each function is walked twice: to settle its events, and to write them with the locations. */
#include "ir/debug_write.h"

#include "ir/debug_settle.h"
#include "ir/traits.h"
#include "ir/types.h"

enum { MOST_LOOKAHEAD = 16 };

typedef struct Restorer {
    Module *m;
    DebugGlobals globals;
    DebugSite *sites; /* for the ids that the module had before */
    Function *function;
    Id *valued_in;      /* by number: the latest function in which a variable has had a value */
    DebugEvent *memory; /* of the kind DEBUG_ALIASED, for each variable that lives there */
    DebugEvent *hidden; /* those that no DEBUG_SHOWN has ended yet have the kind DEBUG_HIDDEN */
    DebugLocation at;   /* in force */
} Restorer;

/* Only a phi or a variable may come before these. */
static bool leads_block(SpvOp op)
{
    return op == SpvOpPhi || op == SpvOpVariable || op == SpvOpUntypedVariableKHR;
}

static bool of_same_variable(const DebugEvent *a, const DebugEvent *b)
{
    return a->part.variable == b->part.variable &&
           (a->part.is_global || a->at.frame == b->at.frame);
}

static void add_memory(Restorer *r, Id pointer, DebugPart part, DebugLocation at)
{
    DebugEvent event = {.kind = DEBUG_ALIASED, .part = part, .at = at, .value.id = pointer};
    event.at.line = 0;
    r->memory = debug_events_join(debug_event_create(r->m, &event), r->memory);
    r->valued_in[part.variable] = r->function->id;
}

static void note_declarations(Restorer *r, Id pointer)
{
    for (const DebugDeclaration *d = r->sites[pointer].declarations; d; d = d->next)
        add_memory(r, pointer, d->part, d->at);
}

static void note_values(Restorer *r, DebugEvent *events)
{
    FOR_EVENTS (event, events) {
        uint32_t variable = event->part.variable;
        if (event->value.id)
            r->valued_in[variable] = r->function->id;
        if (event->kind != DEBUG_HIDDEN || !event->part.is_global ||
            r->valued_in[variable] == r->function->id)
            continue;
        Id pointer = debug_memory_of(&r->globals, variable);
        if (pointer)
            add_memory(r, pointer, (DebugPart){variable, .is_global = true}, (DebugLocation){0});
    }
}

/* Afterwards an instruction's events are those that come before it. */
static void settle_block(Restorer *r, uint32_t b)
{
    Module *m = r->m;
    const Block *block = &r->function->cfg->blocks[b];
    DebugPlace place = {&r->globals, r->function, b};
    DebugEvent *waiting = r->sites[block->label].events;
    FOR_RING (id, m, block->label) {
        DebugEvent *after = r->sites[id].events;
        r->sites[id].events = NULL;
        if (waiting && block->reachable && !leads_block(op_of(m, id))) {
            note_values(r, r->sites[id].events = debug_settle(&place, waiting));
            waiting = NULL;
        }
        if (op_of(m, id) == SpvOpVariable)
            note_declarations(r, id);
        waiting = debug_events_join(waiting, after);
        m->scratch[id] = true;
    }
}

static void set_scope(Restorer *r, Id before, DebugLocation at)
{
    DebugGlobals *g = &r->globals;
    at.frame = at.scope ? at.frame : NULL;
    if (at.scope == r->at.scope && at.frame == r->at.frame)
        return;
    r->at.scope = at.scope;
    r->at.frame = at.frame;
    Id args[2] = {at.scope ? debug_id_for(g, at.scope) : 0};
    args[1] = at.frame ? debug_frame_id(g, at.frame) : 0;
    debug_emit(g, before, at.scope ? DEBUG_SCOPE : DEBUG_NO_SCOPE,
               (Args){args, (args[0] != 0) + (args[1] != 0)});
}

static void set_line(Restorer *r, Id before, uint32_t line)
{
    DebugGlobals *g = &r->globals;
    const uint32_t *numbers = debug_operands(g->input, line);
    uint32_t earlier = r->at.line;
    Id args[DEBUG_LINE_OPERANDS];
    r->at.line = line;
    if (line == earlier ||
        (line && earlier && !memcmp(numbers, debug_operands(g->input, earlier), sizeof args)))
        return;
    for (uint32_t i = 0; line && i < DEBUG_LINE_OPERANDS; i++)
        args[i] = debug_id_for(g, numbers[i]);
    debug_emit(g, before, line ? DEBUG_LINE : DEBUG_NO_LINE,
               (Args){args, line ? DEBUG_LINE_OPERANDS : 0});
}

static Id undefined_value(Restorer *r, const DebugRecipe *recipe)
{
    Module *m = r->m;
    Id type = debug_global_for(&r->globals, recipe->type);
    SpvOp op = op_of(m, type);
    bool is_plain = (op >= SpvOpTypeBool && op <= SpvOpTypeMatrix) || type_is_aggregate(m, type);
    return intern_undef(
        m, is_plain && !has_trait(m, type, TRAIT_UNCOPYABLE) ? type : r->globals.uint_type);
}

/* The scope in force tells which call's variable is meant, and a global belongs to none. */
static void write_event(Restorer *r, Id before, const DebugEvent *event)
{
    DebugGlobals *g = &r->globals;
    DebugLocation at = event->at;
    if (event->part.is_global && (at.frame || !at.scope))
        at = r->sites[r->function->id].at;
    set_scope(r, before, at);
    if (at.line)
        set_line(r, before, at.line);
    Id args[3 + DEEPEST_DEBUG_PART] = {debug_variable_id(g, &event->part)};
    args[1] = event->value.id ? event->value.id : undefined_value(r, event->value.recipe);
    args[2] = debug_expression_id(g, event->expression);
    for (uint32_t i = 0; i < event->part.depth; i++)
        args[3 + i] = debug_constant(g, event->part.indices[i]);
    debug_emit(g, before, event->kind == DEBUG_ALIASED ? DEBUG_DECLARE : DEBUG_VALUE,
               (Args){args, 3 + event->part.depth});
}

/* Declares the variable's memory again, once the last store that was put off has been made up. */
static void show_memory(Restorer *r, Id before, const DebugEvent *shown)
{
    DebugEvent *others = NULL;
    uint32_t count = 0;
    FOR_EVENTS (event, r->hidden) {
        module_spend(r->m, 1, "debug information");
        if (!of_same_variable(event, shown) || count++)
            others = debug_events_join(others, event->next = event);
    }
    r->hidden = others;
    FOR_EVENTS (event, count <= 1 ? r->memory : NULL) {
        module_spend(r->m, 1, "debug information");
        if (of_same_variable(event, shown))
            write_event(r, before, event);
    }
}

/* Whether a later event says more before any instruction, and no line would be lost. */
static bool is_overridden(const DebugEvent *event, const DebugEvent *last)
{
    const DebugEvent *later = event;
    for (int steps = 0; later != last && steps < MOST_LOOKAHEAD; steps++) {
        later = later->next;
        if (event->at.line && later->at.line != event->at.line)
            break;
        if (later->kind <= DEBUG_RESTATED && of_same_variable(event, later) &&
            later->part.depth <= event->part.depth &&
            !memcmp(later->part.indices, event->part.indices, later->part.depth * sizeof(uint16_t)))
            return true;
    }
    return false;
}

static void write_events(Restorer *r, Id before, DebugEvent *events)
{
    FOR_EVENTS (event, events) {
        if (r->valued_in[event->part.variable] != r->function->id)
            continue;
        if (event->kind == DEBUG_SHOWN)
            show_memory(r, before, event);
        else if (!is_overridden(event, events))
            write_event(r, before, event);
        if (event->kind == DEBUG_HIDDEN)
            r->hidden = debug_events_join(r->hidden, debug_event_create(r->m, event));
    }
}

static void write_prologue(Restorer *r, Id before)
{
    DebugLocation at = r->sites[r->function->id].at;
    if (at.scope) {
        set_scope(r, before, at);
        debug_emit(&r->globals, before, DEBUG_FUNCTION_DEFINITION,
                   ARGS(debug_id_for(&r->globals, at.scope), r->function->id));
    }
    FOR_EVENTS (event, r->memory)
        write_event(r, before, event);
}

static void write_block(Restorer *r, Id label, bool is_entry)
{
    Module *m = r->m;
    Id end = block_end(m, label);
    Id id = m->insts[label].next;
    while (leads_block(op_of(m, id)))
        id = m->insts[id].next;
    r->at = (DebugLocation){0};
    if (is_entry)
        write_prologue(r, id);
    for (;; id = m->insts[id].next) {
        write_events(r, id, r->sites[id].events);
        /* Nothing may come between a merge instruction and its branch, which is what runs. */
        DebugLocation at = r->sites[id == end ? terminator_of(m, label) : id].at;
        at = id == end && !at.line ? r->sites[id].at : at;
        set_scope(r, id, at);
        set_line(r, id, at.line);
        if (id == end)
            return;
    }
}

static void restore_function(Restorer *r, Function *function)
{
    const Cfg *cfg = cfg_with_dominators(r->m, function);
    r->function = function;
    r->memory = r->hidden = NULL;
    FOR_RING (parameter, r->m, function->id)
        note_declarations(r, parameter);
    for (uint32_t b = 0; b < cfg->count; b++)
        settle_block(r, b);
    for (uint32_t b = 0; b < cfg->count; b++)
        write_block(r, cfg->blocks[b].label, b == 0);
}

void debug_info_restore(Module *m, const Id *copied_ids)
{
    ArenaMark mark = m->temp->top;
    module_clear_scratch(m);
    Restorer r = {
        .m = m, .sites = m->sites, .valued_in = ARENA_ZEROED(m->temp, Id, m->debug_input->bound)};
    r.globals = debug_globals_restore(m, copied_ids);
    FOR_FUNCTIONS (function, m)
        restore_function(&r, function);
    arena_release(m->temp, mark);
}
