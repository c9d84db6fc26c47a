/*
 * Copies chosen parts of one module into a new one, numbered densely. The source is only read, and
 * must outlive the copy; its decorations must be indexed and none of its ids replaced.
 */
#ifndef SPVCACHE_IR_COPY_H
#define SPVCACHE_IR_COPY_H

#include "ir/edit.h"

typedef struct Copy {
    Module *m;
    const Module *source;
    Id *ids;      /* for each id of the source: its copy, or 0 */
    List sources; /* the ids that have one */
} Copy;

/* Starts `m` with everything outside functions, but for the debug section. */
Copy copy_start(Module *m, const Module *source, Arena *arena, Arena *temp);

/* Copies an instruction with its decorations and line, to the end of ring `head` if not 0. */
Id copy_instruction(Copy *copy, Id id, Id head);

/* Copies a function's declaration and parameters. Blocks are up to the caller. */
Function *copy_function(Copy *copy, const Function *source);

/* Copies a label as the last, empty block of `function`. */
Id copy_label(Copy *copy, Function *function, Id label);

/* Adds the debug section, with the names of what was copied. */
void copy_finish(Copy *copy);

#endif
