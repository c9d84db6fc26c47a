/* Reads a module apart from its debug information; see debug_info.h. */
#ifndef SPVCACHE_IR_DEBUG_READ_H
#define SPVCACHE_IR_DEBUG_READ_H

#include "ir/module.h"

/* Whether the module imports NonSemantic.Shader.DebugInfo, in any version. Safe on any bytes. */
bool debug_info_is_imported(const void *bytes, size_t size);

/*
 * As module_read(), for such a module. The records are just those that it would have without debug
 * information and without the strings and constants that only serve that. `bytes` must outlive `m`.
 * It fails as invalid if the two cannot be separated, and its word offsets are not the input's, so
 * after any failure module_read() has the last word.
 */
void module_read_with_debug_info(Module *m, Arena *arena, Arena *temp, const void *bytes,
                                 size_t size);

#endif
