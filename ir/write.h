/* Turns a module into bytes, in the byte order that it came in. */
#ifndef SPVCACHE_IR_WRITE_H
#define SPVCACHE_IR_WRITE_H

#include "ir/module.h"

typedef enum WriteMode {
    WRITE_LOSSLESS,    /* a module that was only read comes out bit for bit */
    WRITE_SOURCE_IDS,  /* ids keep their numbers, but lines that say nothing are dropped */
    WRITE_COMPACT_IDS, /* ids are numbered in the order in which they first appear */
} WriteMode;

typedef struct Binary {
    uint32_t *words; /* in the module's arena */
    size_t count;
} Binary;

/* Raises an internal failure if something is used that is no longer defined. */
Binary module_write(Module *m, WriteMode mode);

/* The same with the caller's `numbers`, by id: one of its own for each result, and 0 for the rest.
 */
Binary module_write_numbered(Module *m, uint32_t *numbers);

#endif
