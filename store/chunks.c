#include "store/chunks.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/param.h>

enum { CHUNK_SIZE = 64 << 10, LARGEST_SHARED = CHUNK_SIZE / 8 };

typedef struct Chunk {
    atomic_size_t holders; /* its blocks, and the Chunks whose current one it is */
    alignas(max_align_t) char bytes[];
} Chunk;

typedef struct Block {
    Chunk *chunk;
    alignas(max_align_t) char bytes[];
} Block;

static void release(Chunk *chunk)
{
    if (chunk && --chunk->holders == 0) {
        free(chunk);
    }
}

static Chunk *create_chunk(size_t size)
{
    Chunk *chunk = malloc(sizeof *chunk + size);
    if (chunk) {
        atomic_init(&chunk->holders, 1);
    }
    return chunk;
}

static void *place_block(Chunk *chunk, size_t offset)
{
    Block *block = (Block *)(chunk->bytes + offset);
    block->chunk = chunk;
    return block->bytes;
}

void *chunks_alloc(Chunks *chunks, size_t size)
{
    size = sizeof(Block) + roundup(size, alignof(Block));
    if (size > LARGEST_SHARED) {
        Chunk *own = create_chunk(size);
        return own ? place_block(own, 0) : NULL;
    }
    if (!chunks->current || chunks->used + size > CHUNK_SIZE) {
        chunks_trim(chunks);
        if (!(chunks->current = create_chunk(CHUNK_SIZE))) {
            return NULL;
        }
    }
    chunks->current->holders++;
    chunks->used += size;
    return place_block(chunks->current, chunks->used - size);
}

void chunks_free(const void *block)
{
    if (block) {
        release(((const Block *)((const char *)block - offsetof(Block, bytes)))->chunk);
    }
}

void chunks_trim(Chunks *chunks)
{
    release(chunks->current);
    *chunks = (Chunks){0};
}
