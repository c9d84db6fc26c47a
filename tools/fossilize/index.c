/* A table from hashes to places, with open addressing, as small as a million entries need it. */
#include "tools/fossilize/foz.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 256 };

typedef struct FozSlot {
    uint64_t hash;
    uint64_t place_after; /* the place plus one, so 0 in a free slot */
} FozSlot;

/* The slot that has the hash, or the free one that would. */
static FozSlot *find_slot(const FozIndex *index, uint64_t hash)
{
    /* An archive chooses its hashes, but it cannot know the table's address. */
    uint64_t mixed = hash ^ (uintptr_t)index->slots;
    for (int round = 0; round < 2; round++)
        mixed = (mixed ^ mixed >> 32) * 0x9e3779b97f4a7c15U;
    for (size_t at = mixed >> 32;; at++) {
        FozSlot *slot = &index->slots[at & (index->capacity - 1)];
        if (slot->place_after == 0 || slot->hash == hash)
            return slot;
    }
}

static bool grow(FozIndex *index)
{
    FozIndex larger = *index;
    larger.capacity = index->capacity ? 2 * index->capacity : FIRST_CAPACITY;
    if (!(larger.slots = calloc(larger.capacity, sizeof(FozSlot))))
        return false;
    for (size_t i = 0; i < index->capacity; i++)
        if (index->slots[i].place_after != 0)
            *find_slot(&larger, index->slots[i].hash) = index->slots[i];
    free(index->slots);
    *index = larger;
    return true;
}

FozAdded foz_index_add(FozIndex *index, uint64_t hash, uint64_t place)
{
    if (index->count >= index->capacity / 4 * 3 && !grow(index))
        return FOZ_NO_MEMORY;
    FozSlot *slot = find_slot(index, hash);
    if (slot->place_after != 0)
        return FOZ_DUPLICATE;
    *slot = (FozSlot){.hash = hash, .place_after = place + 1};
    index->count++;
    return FOZ_ADDED;
}

bool foz_index_find(const FozIndex *index, uint64_t hash, uint64_t *place)
{
    uint64_t place_after = index->count > 0 ? find_slot(index, hash)->place_after : 0;
    if (place_after != 0)
        *place = place_after - 1;
    return place_after != 0;
}

void foz_index_free(FozIndex *index)
{
    free(index->slots);
    *index = (FozIndex){0};
}
