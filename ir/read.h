/* Turns bytes into a module. Safe on any bytes, and lossless: see write.h. */
#ifndef SPVCACHE_IR_READ_H
#define SPVCACHE_IR_READ_H

#include "ir/module.h"

/*
 * Raises the arenas' failure for what is malformed or not on the allow-list. Afterwards each
 * instruction has the operands that its opcode requires, each id names an instruction in scope,
 * and blocks and functions have their proper shape. Operand types are not checked, so a
 * pass must test an opcode before it relies on that instruction's operands.
 */
void module_read(Module *m, Arena *arena, Arena *temp, const void *bytes, size_t size);

/*
 * The same for all whose operands the grammar describes. What is not on the allow-list sets
 * FEATURE_UNREVIEWED (a decoration does so in decorations_index()), and then no pass may run.
 */
void module_read_unreviewed(Module *m, Arena *arena, Arena *temp, const void *bytes, size_t size);

/*
 * The same, but it may use the values of another function, and with the capability Linkage it may
 * lack an entry point, and a function its blocks.
 */
void module_read_to_validate(Module *m, Arena *arena, Arena *temp, const void *bytes, size_t size);

/* Of a set from before NonSemantic, whose instructions may stand among phis and variables. */
bool is_older_debug_info(const Module *m, Id id);

#endif
