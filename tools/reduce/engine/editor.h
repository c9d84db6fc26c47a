/* Reads a case, has a finder search or edit it, and writes it. No failure of a finder gets past it.
 */
#ifndef SPVCACHE_TOOLS_REDUCE_ENGINE_EDITOR_H
#define SPVCACHE_TOOLS_REDUCE_ENGINE_EDITOR_H

#include "base/hash.h"
#include "tools/reduce/common/finder.h"

/* A module's bytes, from malloc. */
typedef struct Case {
    void *code;
    size_t size;
    CodeHash shape; /* the same for modules that differ only in their numbering */
} Case;

/* Zero it and call editor_open. After a false answer, `failure.message` says why. */
typedef struct Editor {
    Failure failure;
    Arena arena;
    Arena temp;
    Module module;
    uint32_t target_function; /* an id of the input, or 0 */
    bool input_is_sound;      /* it passes the thorough check, so every candidate has to */
} Editor;

/* Reads the input and gives a copy of it. */
bool editor_open(Editor *editor, const void *code, size_t size, Case *copy);
void editor_close(Editor *editor);

/* `*found` is from malloc. */
bool editor_find(Editor *editor, const Case *from, const Finder *finder, Opportunity **found,
                 size_t *count);

/* True with `made->code` NULL if every opportunity was invalidated. */
bool editor_apply(Editor *editor, const Case *from, const Finder *finder, const Opportunity *chunk,
                  size_t count, Case *made);

#endif
