#include "clients/layer/scratch.h"

#include <stdlib.h>
#include <string.h>

typedef struct ScratchBlock {
    struct ScratchBlock *previous;
    max_align_t bytes[];
} ScratchBlock;

void *scratch_array(Scratch *scratch, size_t count, size_t size)
{
    ScratchBlock *block = calloc(1, sizeof *block + count * size);
    if (!block)
        return NULL;
    block->previous = scratch->last;
    scratch->last = block;
    return block->bytes;
}

void *scratch_copy(Scratch *scratch, const void *source, size_t size)
{
    void *copy = scratch_array(scratch, 1, size);
    return copy ? memcpy(copy, source, size) : NULL;
}

void scratch_release(Scratch *scratch)
{
    while (scratch->last) {
        ScratchBlock *block = scratch->last;
        scratch->last = block->previous;
        free(block);
    }
}
