/* A module as the text that spirv-as reads, with its ids as numbers. */
#ifndef SPVCACHE_STEPS_DISASSEMBLE_H
#define SPVCACHE_STEPS_DISASSEMBLE_H

#include "ir/raw.h"

/* Safe on any bytes. The caller frees the text, which starts with `heading` as a comment. NULL
 * without memory. */
char *disassemble(RawModule module, const char *heading);

#endif
