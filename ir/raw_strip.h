/* Stripping a module that the passes cannot take. These are edits as in raw_edit.h. */
#ifndef SPVCACHE_IR_RAW_STRIP_H
#define SPVCACHE_IR_RAW_STRIP_H

#include "ir/raw.h"

/* Unless it is done, the module is as it was. */
typedef enum StripResult {
    STRIP_DONE,
    STRIP_STILL_USED, /* an instruction that stays uses one that would go */
    STRIP_NO_MEMORY,
} StripResult;

/*
 * Removes names, source text, lines, the instruction sets of debug information and the strings that
 * nothing else uses. Any word of an instruction that `knows_op` does not may be such a use. That is
 * an argument so that libspvcache need not link the grammar.
 */
StripResult raw_strip_debug(void *code, size_t *size, bool (*knows_op)(uint32_t op));

/* Whether that has anything to remove. Safe on any bytes, and true if it cannot be told. */
bool raw_has_debug_info(RawModule module);

/* Removes every NonSemantic instruction set, DebugPrintf included, and HLSL's reflection data. */
StripResult raw_strip_non_semantic(void *code, size_t *size);

#endif
