/* Turns debug information back into instructions; see debug_info.h. */
#ifndef SPVCACHE_IR_DEBUG_WRITE_H
#define SPVCACHE_IR_DEBUG_WRITE_H

#include "ir/module.h"

/* Only module_write() may follow. It needs the intern table. If `m` is a copy of the module that
 * was read, `copied_ids` has the copy of each id of that; else it is NULL. */
void debug_info_restore(Module *m, const Id *copied_ids);

#endif
