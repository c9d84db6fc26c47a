#include "passes/debug_inline.h"

struct UnmappedEvent {
    UnmappedEvent *next;
    DebugEvent *event;
};

enum { LINE_START_OPERAND = 1 };

static InlinedFrame *latest_copy(Module *m, const DebugFrame *frame)
{
    if (frame->index >= m->inlined_frame_room) {
        InlinedFrame *larger = ARENA_ZEROED(m->arena, InlinedFrame, 2 * (size_t)m->frame_count);
        for (uint32_t i = 0; i < m->inlined_frame_room; i++)
            larger[i] = m->inlined_frames[i];
        m->inlined_frames = larger;
        m->inlined_frame_room = 2 * m->frame_count;
    }
    return &m->inlined_frames[frame->index];
}

/* A chain of calls within the callee, continued by this one. */
static DebugFrame *frame_inside(Module *m, DebugFrame *frame, DebugFrame *call)
{
    if (!frame || !call)
        return frame ? frame : call;
    const InlinedFrame *latest = latest_copy(m, frame);
    if (latest->call == call)
        return latest->copy;
    DebugFrame *copy =
        debug_frame_create(m, frame->line, frame->scope, frame_inside(m, frame->caller, call));
    *latest_copy(m, frame) = (InlinedFrame){copy, call};
    return copy;
}

static DebugLocation location_inside(Module *m, const DebugCall *call, DebugLocation at)
{
    return (DebugLocation){at.line, at.scope ? at.scope : call->scope,
                           frame_inside(m, at.frame, call->frame)};
}

static void place_site(Module *m, const DebugCall *call, Id original, Id copy)
{
    const DebugDeclaration *d = m->sites[original].declarations;
    m->sites[copy].at = location_inside(m, call, m->sites[original].at);
    m->sites[copy].declarations = NULL;
    for (; d; d = d->next)
        debug_declare(m, copy, d->part, location_inside(m, call, d->at));
}

static void place_block(Module *m, const DebugCall *call, Id label)
{
    Id id = label;
    do {
        module_spend(m, 1, "debug information");
        place_site(m, call, id, id);
        FOR_EVENTS (event, m->sites[id].events)
            event->at = location_inside(m, call, event->at);
        id = m->insts[id].next;
    } while (id != label);
}

static void copy_events(Module *m, DebugCall *call, Id original, Id copy)
{
    FOR_EVENTS (event, m->sites[original].events) {
        UnmappedEvent *made = ARENA_ARRAY(m->temp, UnmappedEvent, 1);
        *made = (UnmappedEvent){call->unmapped, debug_event_create(m, event)};
        made->event->at = location_inside(m, call, event->at);
        debug_events_append(m, copy, made->event);
        call->unmapped = made;
    }
}

/* DXC's entry point has no scope, and only calls the source's. It then takes that one's place. */
static DebugFrame *frame_of_call(Module *m, Id root, Id call, uint32_t callee_scope)
{
    DebugLocation at = m->sites[call].at;
    uint32_t scope = at.scope ? at.scope : m->sites[root].at.scope;
    if (!scope) {
        m->sites[root].at.scope = callee_scope;
        return NULL;
    }
    uint32_t line = at.line ? debug_operands(m->debug_input, at.line)[LINE_START_OPERAND] : 0;
    return debug_frame_create(m, line, scope, at.frame);
}

static void declare_arguments(Module *m, const DebugCall *inlined, Id call, bool moves)
{
    uint32_t index = 1;
    FOR_RING (parameter, m, m->insts[call].args[0]) {
        DebugValue argument = {.id = operand(m, call, index++)};
        FOR_DECLARATIONS (d, m, parameter)
            debug_declare_at(m, call, argument, d->part, location_inside(m, inlined, d->at));
        if (moves)
            m->sites[parameter].declarations = NULL;
    }
}

DebugCall debug_call_begin(Module *m, Id root, Id call, bool moves)
{
    const Function *callee = function_of(m, m->insts[call].args[0]);
    DebugCall inlined = {.scope = m->sites[callee->id].at.scope,
                         .after = debug_events_take(m, call)};
    inlined.frame = frame_of_call(m, root, call, inlined.scope);
    declare_arguments(m, &inlined, call, moves);
    if (!moves) {
        copy_events(m, &inlined, entry_label(callee), call);
        return inlined;
    }
    for (uint32_t i = 0; i < callee->labels.count; i++)
        place_block(m, &inlined, callee->labels.items[i]);
    debug_events_append(m, call, debug_events_take(m, entry_label(callee)));
    return inlined;
}

void debug_call_copy(Module *m, DebugCall *call, Id original, Id copy)
{
    place_site(m, call, original, copy);
    copy_events(m, call, original, copy);
}

void debug_call_end(Module *m, const DebugCall *call, const DebugMap *map, Id last)
{
    for (const UnmappedEvent *made = call->unmapped; made; made = made->next)
        made->event->value = debug_map_value(map, made->event->value);
    debug_events_append(m, last, call->after);
}
