/* Open addressing, which keeps a million entries small. */
#include "tools/common/index.h"

#include "tools/common/alloc.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 256 };

typedef struct Slot {
    uint64_t hash;
    uint64_t place_after; /* the place plus one, so 0 in a free slot */
} Slot;

/* The slot that has the hash, or the free one that would. */
static Slot *find_slot(const Index *index, uint64_t hash)
{
    /* An archive chooses its hashes, but it cannot know the table's address. */
    uint64_t mixed = hash ^ (uintptr_t)index->slots;
    for (int round = 0; round < 2; round++)
        mixed = (mixed ^ mixed >> 32) * 0x9e3779b97f4a7c15U;
    for (size_t at = mixed >> 32;; at++) {
        Slot *slot = &index->slots[at & (index->capacity - 1)];
        if (slot->place_after == 0 || slot->hash == hash)
            return slot;
    }
}

static void grow(Index *index)
{
    Index larger = *index;
    larger.capacity = index->capacity ? 2 * index->capacity : FIRST_CAPACITY;
    larger.slots = alloc_array(larger.capacity, sizeof(Slot));
    for (size_t i = 0; i < index->capacity; i++)
        if (index->slots[i].place_after != 0)
            *find_slot(&larger, index->slots[i].hash) = index->slots[i];
    free(index->slots);
    *index = larger;
}

bool index_add(Index *index, uint64_t hash, uint64_t place)
{
    if (index->count >= index->capacity / 4 * 3)
        grow(index);
    Slot *slot = find_slot(index, hash);
    if (slot->place_after != 0)
        return false;
    *slot = (Slot){.hash = hash, .place_after = place + 1};
    index->count++;
    return true;
}

bool index_find(const Index *index, uint64_t hash, uint64_t *place)
{
    uint64_t place_after = index->count > 0 ? find_slot(index, hash)->place_after : 0;
    if (place_after != 0)
        *place = place_after - 1;
    return place_after != 0;
}

void index_free(Index *index)
{
    free(index->slots);
    *index = (Index){0};
}
