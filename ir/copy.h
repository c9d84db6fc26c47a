/*
 * Copies chosen parts of one module into a new one, numbered densely. The source is only read, and
 * must outlive the copy; its decorations must be indexed.
 */
#ifndef SPVCACHE_IR_COPY_H
#define SPVCACHE_IR_COPY_H

#include "ir/edit.h"

typedef struct Copy {
    Module *m;
    const Module *source;
    Id *ids;             /* for each id of the source: its copy, or 0. NULL for a clone */
    List sources;        /* the ids that have one */
    DebugFrame **frames; /* likewise, by index; NULL until one is needed */
} Copy;

/* Starts `m` with everything outside functions, but for the debug section. */
Copy copy_start(Module *m, const Module *source, Arena *arena, Arena *temp);

/* Starts with nothing, in an `m` that was just initialized. `ids` is zeroed. */
Copy copy_start_empty(Module *m, const Module *source, Id *ids, uint32_t function_count);

static inline Id copy_of(const Copy *copy, Id id)
{
    return copy->ids ? copy->ids[id] : id;
}

/* The id that the copy of `id` has or will have. It is an OpNop until it is copied. */
static inline Id copy_id(Copy *copy, Id id)
{
    if (!copy->ids[id]) {
        copy->ids[id] = inst_reserve(copy->m);
        list_push(copy->m->arena, &copy->sources, id);
    }
    return copy->ids[id];
}

/* Copies an instruction with its decorations and line, to the end of ring `head` if not 0. */
Id copy_instruction(Copy *copy, Id id, Id head);

/* Copies a function's declaration and parameters. Blocks are up to the caller. */
Function *copy_function(Copy *copy, const Function *source);

/* The same with all its blocks. */
Function *copy_whole_function(Copy *copy, const Function *source);

/* Copies a label as the last, empty block of `function`. */
Id copy_label(Copy *copy, Function *function, Id label);

/* Gives the copy of `id` its location and declarations. Only if has_debug_info(). */
void copy_site(Copy *copy, Id id);

/* Once a function's blocks have been copied: adds what happens in them to the source's variables.
 * Only if has_debug_info(). */
void copy_debug_events(Copy *copy, const Function *source);

/* After copy_start(): adds the debug section, with the names of what was copied. */
void copy_finish(Copy *copy);

/* After copy_start_empty(): adds the globals, strings and imports that the copied code uses. */
void copy_mentioned_globals(Copy *copy);

/* Sets the copy's `source_ids` to what `origins` has for each source id, or if NULL to that id. */
void copy_note_origins(Copy *copy, const uint32_t *origins);

/* `part` has copied into the same module, from a source whose `source_ids` are ids of `copy`'s
 * source. What it copied now stands for those, and gets their names and numbers. */
void copy_adopt(Copy *copy, const Copy *part);

#endif
