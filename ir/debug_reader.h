/* The two steps of module_read_with_debug_info(), for the debug_read*.c files alone. */
#ifndef SPVCACHE_IR_DEBUG_READER_H
#define SPVCACHE_IR_DEBUG_READER_H

#include "ir/module.h"

/* Fills in the sites of a module that has just been read. `in_functions` has pairs of the offset of
 * a debug instruction and the id of the last record before it. */
void debug_read_sites(Module *m, const List *in_functions);

_Noreturn static inline void debug_refuse(const Arena *arena)
{
    failure_raise(arena->failure, REASON_INVALID, "its debug information is malformed");
}

#endif
