/*
 * Edits of a module's words, in place. They need no grammar, so they also work on what the
 * optimizer refuses, and they touch nothing else. The module must be whole; see raw_is_whole().
 */
#ifndef SPVCACHE_IR_RAW_EDIT_H
#define SPVCACHE_IR_RAW_EDIT_H

#include "ir/raw.h"

/* Safe on any bytes. */
void raw_use_native_order(void *code, size_t size);

/* Removes the instructions for which `stays` is false, and gives the new size. */
size_t raw_filter(void *code, size_t size, bool (*stays)(const void *context, RawInst inst),
                  const void *context);

/* The rest need this machine's byte order. */

/* Sets the default of the scalar specialization constant `inst`. `bits` fill all its words. */
void raw_set_default(void *code, RawInst inst, uint64_t bits);

/* Makes each scalar specialization constant a plain one, and gives the new size. */
size_t raw_freeze(void *code, size_t size);

/* Takes that bit out of the control of each function. */
void raw_remove_dont_inline(void *code, size_t size);

#endif
