/* Two containers of 32-bit numbers that live in an arena. Both start out zeroed. */
#ifndef SPVCACHE_IR_LIST_H
#define SPVCACHE_IR_LIST_H

#include <stdbool.h>
#include <stdint.h>

#include "ir/arena.h"

/* A growing array. */
typedef struct List {
    uint32_t *items;
    uint32_t count;
    uint32_t capacity;
} List;

static inline List list_with_room(Arena *arena, uint32_t capacity)
{
    return (List){ARENA_ARRAY(arena, uint32_t, capacity), 0, capacity};
}

void list_grow(Arena *arena, List *list);

static inline void list_push(Arena *arena, List *list, uint32_t item)
{
    if (list->count == list->capacity)
        list_grow(arena, list);
    list->items[list->count++] = item;
}

static inline uint32_t list_pop(List *list)
{
    return list->items[--list->count];
}

/* Many singly linked chains in one pool. A chain is named by its first link; 0 is empty. */
typedef struct Chains {
    List pool;
} Chains;

static inline void chain_push(Arena *arena, Chains *chains, uint32_t *chain, uint32_t item)
{
    list_push(arena, &chains->pool, item);
    list_push(arena, &chains->pool, *chain);
    *chain = chains->pool.count;
}

static inline uint32_t chain_item(const Chains *chains, uint32_t link)
{
    return chains->pool.items[link - 2];
}

static inline uint32_t chain_next(const Chains *chains, uint32_t link)
{
    return chains->pool.items[link - 1];
}

static inline bool chain_starts_with(const Chains *chains, uint32_t chain, uint32_t item)
{
    return chain && chain_item(chains, chain) == item;
}

/* Visits the items newest first. */
#define FOR_CHAIN(item, chains, chain)                                                             \
    for (uint32_t item##_link = (chain), item;                                                     \
         item##_link && ((item) = chain_item(chains, item##_link), 1);                             \
         item##_link = chain_next(chains, item##_link))

#endif
