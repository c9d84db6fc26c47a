#include "ir/arena.h"

#include <stdint.h>
#include <stdlib.h>

enum { SMALLEST_CHUNK = 256 * 1024, SMALLEST_KEPT = 4096 };

/* A chunk's bytes start on a cache line, so that no record lies across two. That also keeps them
 * from starting just behind a large block from malloc() within a page, where AMD's processors copy
 * from one to the other at a tenth of their speed. */
enum { CACHE_LINE = 64 };

struct ArenaChunk {
    ArenaChunk *next;
    size_t size;
    char *bytes;
};

static ArenaChunk *new_chunk(Arena *arena, size_t needed)
{
    /* With slack, so that a slightly larger job can still reuse the chunk. */
    size_t size = needed + needed / 8 + (arena->is_for_keeping ? SMALLEST_KEPT : SMALLEST_CHUNK);
    ArenaChunk *chunk = malloc(sizeof *chunk + CACHE_LINE + size);
    if (!chunk) {
        arena->failure->refused_bytes = sizeof *chunk + CACHE_LINE + size;
        failure_raise(arena->failure, REASON_OUT_OF_MEMORY, "out of memory");
    }
    chunk->size = size;
    chunk->bytes = (char *)(chunk + 1) + -(uintptr_t)(chunk + 1) % CACHE_LINE;
    ASAN_POISON_MEMORY_REGION(chunk->bytes, size);
    return chunk;
}

void arena_open_chunk(Arena *arena, size_t size)
{
    ArenaChunk **link = arena->top.chunk ? &arena->top.chunk->next : &arena->first;
    ArenaChunk *chunk = *link;
    if (!chunk || chunk->size <= size) {
        ArenaChunk *too_small = chunk;
        chunk = new_chunk(arena, size);
        chunk->next = too_small ? too_small->next : NULL;
        *link = chunk;
        free(too_small);
    }
    arena->top = (ArenaMark){chunk, chunk->bytes, chunk->size};
}

void arena_release(Arena *arena, ArenaMark mark)
{
#ifdef SPVCACHE_CHECKED
    for (ArenaChunk *chunk = mark.chunk; chunk != arena->top.chunk;) {
        chunk = chunk ? chunk->next : arena->first;
        ASAN_POISON_MEMORY_REGION(chunk->bytes, chunk->size);
    }
    size_t unused = mark.chunk == arena->top.chunk ? arena->top.room : 0;
    ASAN_POISON_MEMORY_REGION(mark.next, mark.room - unused);
#endif
    arena->top = mark;
}

/* The first chunk stays open, so that going back to the start of an arena closes nothing. */
void arena_reset(Arena *arena)
{
    arena_release(arena, (ArenaMark){0});
    if (arena->first)
        arena_open_chunk(arena, 0);
}

void arena_free(Arena *arena)
{
    while (arena->first) {
        ArenaChunk *chunk = arena->first;
        arena->first = chunk->next;
        free(chunk);
    }
    arena->top = (ArenaMark){0};
}
