#include "store/recent.h"

#include "store/digest.h"

#include <stdlib.h>

enum { SLOTS = 2048, MOST_BYTES = 16 << 20 };

typedef struct RecentSlot {
    EntryKey key;
    uint64_t checksum; /* of the packed code */
    size_t size;
    void *code; /* NULL if it has been asked for only once */
} RecentSlot;

static RecentSlot *slot_of(const Recent *recent, const EntryKey *key)
{
    return &recent->slots[digest_checksum(key, sizeof *key) % SLOTS];
}

static bool is_for(const RecentSlot *slot, const EntryKey *key, const Content *packed)
{
    return slot->checksum == packed->checksum && slot->size == packed->size &&
           memcmp(&slot->key, key, sizeof *key) == 0;
}

const void *recent_find(const Recent *recent, const EntryKey *key, const Content *packed)
{
    const RecentSlot *slot = recent->slots ? slot_of(recent, key) : NULL;
    return slot && is_for(slot, key, packed) ? slot->code : NULL;
}

void recent_note(Recent *recent, const EntryKey *key, const Content *packed, const void *code)
{
    if (!packed->packed || packed->size == 0 ||
        (!recent->slots && !(recent->slots = calloc(SLOTS, sizeof(RecentSlot))))) {
        return;
    }
    RecentSlot *slot = slot_of(recent, key);
    if (!is_for(slot, key, packed)) {
        recent->bytes -= slot->code ? slot->size : 0;
        free(slot->code);
        *slot = (RecentSlot){*key, packed->checksum, packed->size, NULL};
    } else if (!slot->code && recent->bytes + packed->size <= MOST_BYTES &&
               (slot->code = malloc(packed->size))) {
        memcpy(slot->code, code, slot->size);
        recent->bytes += slot->size;
    }
}

void recent_free(Recent *recent)
{
    for (size_t i = 0; recent->slots && i < SLOTS; i++) {
        free(recent->slots[i].code);
    }
    free(recent->slots);
    *recent = (Recent){0};
}
