/* A hash set of items that start with their keys. All the keys of one set have the same size. */
#ifndef SPVCACHE_STORE_SET_H
#define SPVCACHE_STORE_SET_H

#include <stdbool.h>
#include <stddef.h>

/* All zero is empty. */
typedef struct Set {
    struct SetSlot *slots;
    size_t capacity;
    size_t count;
} Set;

/* The item that starts with these bytes, or NULL. */
void *set_find(const Set *set, const void *key, size_t key_size);

/* Takes the place of an item with the same key. False without memory. */
bool set_put(Set *set, void *item, size_t key_size);

/* Does nothing unless this very item is in the set. An empty set holds no memory. */
void set_remove(Set *set, const void *item, size_t key_size);

#endif
