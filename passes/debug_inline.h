/* The debug information of one call that is being inlined. Only if has_debug_info(). */
#ifndef SPVCACHE_PASSES_DEBUG_INLINE_H
#define SPVCACHE_PASSES_DEBUG_INLINE_H

#include "ir/debug.h"

typedef struct UnmappedEvent UnmappedEvent;

typedef struct DebugCall {
    DebugFrame *frame; /* NULL if the caller has no scope to be inlined at */
    uint32_t scope;    /* the callee's own */
    DebugEvent *after; /* the events that follow the call */
    UnmappedEvent *unmapped;
} DebugCall;

/* Before the parameters are bound. `root` is the function that gets the code. If the callee
 * `moves`, all of it is placed in the call at once. */
DebugCall debug_call_begin(Module *m, Id root, Id call, bool moves);

/* Places the copy of an instruction or label in the call, with copies of the original's events.
 * Their values may not have been copied yet, so they are mapped only at the end. */
void debug_call_copy(Module *m, DebugCall *call, Id original, Id copy);

/* Maps those values, and puts the events that followed the call after `last`. */
void debug_call_end(Module *m, const DebugCall *call, const DebugMap *map, Id last);

#endif
