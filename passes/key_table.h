/* Gives equal strings of words one value. It lives in temporary memory, and starts out zeroed. */
#ifndef SPVCACHE_PASSES_KEY_TABLE_H
#define SPVCACHE_PASSES_KEY_TABLE_H

#include "ir/edit.h"

typedef struct KeySlot {
    Args key;
    uint32_t hash;
    uint32_t value; /* 0 if the slot is empty */
} KeySlot;

typedef struct KeyTable {
    KeySlot *slots;
    uint32_t size;
    uint32_t count;
} KeyTable;

static inline Args list_args(const List *list)
{
    return (Args){list->items, list->count};
}

static inline void list_push_all(Arena *arena, List *list, Args words)
{
    for (uint32_t i = 0; i < words.count; i++)
        list_push(arena, list, words.words[i]);
}

/* The value that came with the first such key. If this is the first, that is `value`, which must
 * not be 0, and the table keeps a copy of the key. */
uint32_t key_table_enter(Module *m, KeyTable *table, Args key, uint32_t value);

#endif
