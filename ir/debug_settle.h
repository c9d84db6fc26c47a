/* Finds what is left of the value of each event, for debug_info_restore(). */
#ifndef SPVCACHE_IR_DEBUG_SETTLE_H
#define SPVCACHE_IR_DEBUG_SETTLE_H

#include "ir/cfg.h"
#include "ir/debug_globals.h"

/* A place in a function's code. The scratch table marks what comes before it in its block. */
typedef struct DebugPlace {
    DebugGlobals *globals;
    const Function *function;
    uint32_t block;
} DebugPlace;

/* Gives events that say the same, as far as the code still has it. The value of each is an id that
 * may be used at this place, or else a recipe for an OpUndef. */
DebugEvent *debug_settle(const DebugPlace *place, DebugEvent *events);

#endif
