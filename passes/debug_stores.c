#include "passes/debug_stores.h"

#include "passes/path.h"

/* An event for the declared part at `path`. If that cannot be named, for what holds it, which is
 * then not known. A store in another call than the declaration lends it no location. */
static DebugEvent *event_for(const Module *m, const DebugDeclaration *declaration, DebugEvent event,
                             Args path)
{
    event.part = declaration->part;
    for (uint32_t i = 0; i < path.count; i++) {
        if (!debug_part_push(&event.part, path.words[i])) {
            event.value = (DebugValue){0};
            break;
        }
    }
    if (event.at.frame != declaration->at.frame)
        event.at = (DebugLocation){.frame = declaration->at.frame};
    event.at.scope = event.at.scope ? event.at.scope : declaration->at.scope;
    return debug_event_create(m, &event);
}

static void add_events(Module *m, Id where, Id variable, DebugEvent event, Args path)
{
    if (op_of(m, where) != SpvOpLabel)
        event.at = m->sites[where].at;
    FOR_DECLARATIONS (declaration, m, variable)
        debug_events_prepend(m, where, event_for(m, declaration, event, path));
}

void debug_assign(Module *m, Id where, Id variable, Args path, DebugValue value)
{
    add_events(m, where, variable, (DebugEvent){.kind = DEBUG_ASSIGNED, .value = value}, path);
}

void debug_note_phi(Module *m, Id phi, Id variable)
{
    Id label = m->insts[phi].owner;
    add_events(m, label, variable, (DebugEvent){.kind = DEBUG_RESTATED, .value.id = phi}, NO_ARGS);
}

void debug_split_variable(Module *m, Id variable, uint32_t index, Id member)
{
    FOR_DECLARATIONS (declaration, m, variable) {
        DebugPart part = declaration->part;
        if (debug_part_push(&part, index))
            debug_declare(m, member, part, declaration->at);
    }
}

void debug_delay_store(Module *m, Id store, Id later)
{
    Path path;
    Id pointer = operand(m, store, 0);
    if (!path_of_pointer(m, pointer, &path))
        path = (Path){.variable = pointer_variable(m, pointer)};
    if (!m->sites[path.variable].declarations)
        return;
    /* A computed index is too large to be named, so all that it might pick is hidden. */
    DebugValue type = {
        .id = path.count || pointer == path.variable ? type_pointee(m, type_of(m, pointer)) : 0};
    DebugEvent hidden = {.kind = DEBUG_HIDDEN,
                         .value = debug_recipe(m, SpvOpUndef, type, 0, NULL, 0)};
    add_events(m, store, path.variable, hidden, (Args){path.indices, path.count});
    add_events(m, later, path.variable, (DebugEvent){.kind = DEBUG_SHOWN}, NO_ARGS);
}
