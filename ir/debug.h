/*
 * Keeps debug information true while a module changes; see debug_info.h. The edits of edit.h do
 * that by themselves, and a pass needs these only for what an edit does not show. Call them only if
 * has_debug_info().
 */
#ifndef SPVCACHE_IR_DEBUG_H
#define SPVCACHE_IR_DEBUG_H

#include "ir/module.h"

static inline bool has_debug_info(const Module *m)
{
    return __builtin_expect(m->sites != NULL, false);
}

/* For edit.h, before the edit. */
void debug_unlink(Module *m, Id id);
void debug_replace(Module *m, Id id, Id replacement);
void debug_move_tail(Module *m, Id first, Id label);

/* A ring of one. */
DebugEvent *debug_event_create(const Module *m, const DebugEvent *event);

/* The ring of both, either of which may be NULL. */
static inline DebugEvent *debug_events_join(DebugEvent *earlier, DebugEvent *later)
{
    if (!earlier || !later)
        return earlier ? earlier : later;
    DebugEvent *first = earlier->next;
    earlier->next = later->next;
    later->next = first;
    return later;
}

static inline DebugEvent *debug_events_take(Module *m, Id id)
{
    DebugEvent *events = m->sites[id].events;
    m->sites[id].events = NULL;
    return events;
}

/* They come before, or after, those that already follow `id`. */
static inline void debug_events_prepend(Module *m, Id id, DebugEvent *events)
{
    m->sites[id].events = debug_events_join(events, m->sites[id].events);
}

static inline void debug_events_append(Module *m, Id id, DebugEvent *events)
{
    m->sites[id].events = debug_events_join(m->sites[id].events, events);
}

void debug_declare(Module *m, Id pointer, DebugPart part, DebugLocation at);

/* The same for a pointer that may be a global, which is then declared after `where`. */
void debug_declare_at(Module *m, Id where, DebugValue value, DebugPart part, DebugLocation at);

DebugFrame *debug_frame_create(Module *m, uint32_t line, uint32_t scope, DebugFrame *caller);

/* Takes the events of a block that may have run and no longer will. Gives events which say that
 * its variables are not known, for where the paths join. */
DebugEvent *debug_skip_block(Module *m, Id label);

/* The same, and puts them at the start of block `join`. */
static inline void debug_bypass_block(Module *m, Id label, Id join)
{
    debug_events_prepend(m, join, debug_skip_block(m, label));
}

/* `id` has left its branch to serve several, so it has no line and the scope of `outer`. */
static inline void debug_hoist(Module *m, Id id, Id outer)
{
    m->sites[id].at = (DebugLocation){0, m->sites[outer].at.scope, m->sites[outer].at.frame};
}

/* `id` now does the work of all these, so it keeps only what they have in common. */
void debug_merge_locations(Module *m, Id id, const Id *originals, uint32_t count);

/* No variable may show `id` any more, nor any value whose type it is: a pass has changed its
 * members or what is stored in it. */
static inline void debug_spoil(Module *m, Id id)
{
    m->sites[id].is_spoiled = true;
    m->sites[id].declarations = NULL;
}

/* To be called after values were spoiled, since what replaces one would not be. */
void debug_forget_spoiled(Module *m);

/* Values. */

/* Gives what stands for `id`, which is resolved; or false, if it is to be described by its parts.
 */
typedef bool DebugTranslate(const void *context, Id id, DebugValue *value);

/* Carries values from one place to another, in the same module or not. */
typedef struct DebugMap {
    const Module *from;
    const Module *to;
    DebugTranslate *translate;
    const void *context;
} DebugMap;

DebugValue debug_map_value(const DebugMap *map, DebugValue value);

/* Copies of a ring's events, with their values mapped. */
DebugEvent *debug_map_events(const DebugMap *map, DebugEvent *events);

/* Maps the values of a block's events in place. */
void debug_map_block(const DebugMap *map, Id label);

/* A recipe for the instruction, whose ids are its first `id_end` args. */
DebugValue debug_recipe(const Module *m, SpvOp op, DebugValue type, uint32_t id_end,
                        const DebugValue *args, uint32_t count);

/* A recipe or an instruction, removed or not, to look into. */
typedef struct DebugNode {
    Inst inst; /* its args and type are good only without `recipe` */
    const DebugRecipe *recipe;
} DebugNode;

DebugNode debug_node(const Module *m, const DebugSite *sites, DebugValue value);

static inline DebugValue debug_node_arg(const DebugNode *node, uint32_t index)
{
    return node->recipe ? node->recipe->args[index] : (DebugValue){.id = node->inst.args[index]};
}

static inline DebugValue debug_node_type(const DebugNode *node)
{
    return node->recipe ? node->recipe->type : (DebugValue){.id = node->inst.type};
}

static inline bool debug_node_has_id(const DebugNode *node, uint32_t index)
{
    return index < node->inst.id_end && (index >= 16 || !(node->inst.holes >> index & 1));
}

/* The instructions and operands that one value's description may take. */
enum { MOST_DEBUG_NODES = 96 };

#endif
