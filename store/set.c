/* Linear probing, at most half full. */
#include "store/set.h"

#include "store/digest.h"

#include <stdlib.h>

enum { LEAST_CAPACITY = 64 };

typedef struct SetSlot {
    size_t hash;
    void *item; /* NULL if the slot is free */
} SetSlot;

/* The key's slot, or the free one where it belongs. Without a key, always the latter. */
static SetSlot *probe(const Set *set, size_t hash, const void *key, size_t key_size)
{
    for (size_t i = hash;; i++) {
        SetSlot *slot = &set->slots[i & (set->capacity - 1)];
        if (!slot->item || (key && slot->hash == hash && memcmp(slot->item, key, key_size) == 0)) {
            return slot;
        }
    }
}

static SetSlot *slot_of(const Set *set, const void *key, size_t key_size)
{
    return set->slots ? probe(set, (size_t)digest_checksum(key, key_size), key, key_size) : NULL;
}

void *set_find(const Set *set, const void *key, size_t key_size)
{
    const SetSlot *slot = slot_of(set, key, key_size);
    return slot ? slot->item : NULL;
}

static bool grow(Set *set)
{
    size_t capacity = set->capacity ? 2 * set->capacity : LEAST_CAPACITY;
    Set larger = {calloc(capacity, sizeof(SetSlot)), capacity, set->count};
    if (!larger.slots) {
        return false;
    }
    for (size_t i = 0; i < set->capacity; i++) {
        if (set->slots[i].item) {
            *probe(&larger, set->slots[i].hash, NULL, 0) = set->slots[i];
        }
    }
    free(set->slots);
    *set = larger;
    return true;
}

bool set_put(Set *set, void *item, size_t key_size)
{
    if (2 * set->count >= set->capacity && !grow(set)) {
        return false;
    }
    size_t hash = (size_t)digest_checksum(item, key_size);
    SetSlot *slot = probe(set, hash, item, key_size);
    set->count += !slot->item;
    *slot = (SetSlot){hash, item};
    return true;
}

void set_remove(Set *set, const void *item, size_t key_size)
{
    const SetSlot *slot = slot_of(set, item, key_size);
    if (!slot || slot->item != item) {
        return;
    }
    /* A later item whose search passes over the hole moves into it. */
    size_t mask = set->capacity - 1;
    size_t hole = (size_t)(slot - set->slots);
    for (size_t i = (hole + 1) & mask; set->slots[i].item; i = (i + 1) & mask) {
        if (((i - set->slots[i].hash) & mask) >= ((i - hole) & mask)) {
            set->slots[hole] = set->slots[i];
            hole = i;
        }
    }
    set->slots[hole] = (SetSlot){0};
    if (--set->count == 0) {
        free(set->slots);
        *set = (Set){0};
    }
}
