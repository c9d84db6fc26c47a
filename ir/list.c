#include "ir/list.h"

void list_grow(Arena *arena, List *list)
{
    uint32_t capacity = list->capacity ? list->capacity * 2 : 16;
    uint32_t *items = ARENA_ARRAY(arena, uint32_t, capacity);
    if (list->count)
        memcpy(items, list->items, list->count * sizeof *items);
    list->items = items;
    list->capacity = capacity;
}
