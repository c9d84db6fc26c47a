/* Memory for the copies that one call makes of the application's structures. */
#ifndef SPVCACHE_LAYER_SCRATCH_H
#define SPVCACHE_LAYER_SCRATCH_H

#include <stddef.h>

/* Zeroed, it is empty. */
typedef struct Scratch {
    struct ScratchBlock *last;
} Scratch;

/* These two return NULL without memory. */
void *scratch_array(Scratch *scratch, size_t count, size_t size); /* zeroed */
void *scratch_copy(Scratch *scratch, const void *source, size_t size);

/* Frees all, and leaves it empty. */
void scratch_release(Scratch *scratch);

#endif
