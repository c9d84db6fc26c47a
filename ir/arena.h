/* Bump allocation. Memory is given back in bulk and kept for the next job. */
#ifndef SPVCACHE_IR_ARENA_H
#define SPVCACHE_IR_ARENA_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#include "ir/failure.h"

/* Lets AddressSanitizer see the edges of each allocation inside a chunk. */
#ifdef SPVCACHE_CHECKED
#include <sanitizer/asan_interface.h>
enum { ARENA_GUARD = 8 };
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
enum { ARENA_GUARD = 0 };
#endif

typedef struct ArenaChunk ArenaChunk;

typedef struct ArenaMark {
    ArenaChunk *chunk;
    char *next;
    size_t room;
} ArenaMark;

/* Zero it and set `failure`, which is raised when memory runs out. */
typedef struct Arena {
    ArenaMark top;
    ArenaChunk *first;
    Failure *failure;
    bool is_for_keeping; /* one of many, in which no pass will run: it takes little spare room */
} Arena;

void arena_open_chunk(Arena *arena, size_t size);

/* Gives back everything allocated since `arena->top` was `mark`. */
void arena_release(Arena *arena, ArenaMark mark);
void arena_reset(Arena *arena);

/* Returns the memory to the system. The arena stays usable. */
void arena_free(Arena *arena);

/* Sees to it that allocations of this size in all come from one chunk. */
static inline void arena_make_room(Arena *arena, size_t size)
{
    if (size >= arena->top.room)
        arena_open_chunk(arena, size);
}

static inline void *arena_alloc(Arena *arena, size_t size)
{
    size_t padded = (size + ARENA_GUARD + 7) & ~(size_t)7;
    arena_make_room(arena, padded);
    char *start = arena->top.next;
    arena->top.next += padded;
    arena->top.room -= padded;
    ASAN_UNPOISON_MEMORY_REGION(start, size);
    return start;
}

static inline void *arena_zeroed(Arena *arena, size_t size)
{
    return memset(arena_alloc(arena, size), 0, size);
}

#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_alloc(arena, sizeof(Type) * (count)))
#define ARENA_ZEROED(arena, Type, count) ((Type *)arena_zeroed(arena, sizeof(Type) * (count)))

#endif
