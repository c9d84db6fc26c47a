#include "store/recent.h"

#include "store/digest.h"

#include <stdlib.h>

enum { SLOTS = 2048, MOST_BYTES = 16 << 20 };

typedef struct RecentSlot {
    EntryKey key;       /* for a module, with its hash in the ticket's place */
    StoreTicket ticket; /* of a module */
    uint64_t version;   /* the checksum of packed code, or the number of a ticket's secret */
    size_t size;
    void *copy; /* NULL if it has been asked for only once */
} RecentSlot;

static RecentSlot *slot_of(const Recent *recent, const EntryKey *key)
{
    return &recent->slots[digest_checksum(key, sizeof *key) % SLOTS];
}

static bool is_for(const RecentSlot *slot, const EntryKey *key, size_t size)
{
    return slot->size == size && memcmp(&slot->key, key, sizeof *key) == 0;
}

/* NULL unless it has a copy. */
static const RecentSlot *find(const Recent *recent, const EntryKey *key, size_t size)
{
    const RecentSlot *slot = recent->slots ? slot_of(recent, key) : NULL;
    return slot && slot->copy && is_for(slot, key, size) ? slot : NULL;
}

static void note(Recent *recent, RecentSlot noted, const void *bytes)
{
    if (noted.size == 0 || (!recent->slots && !(recent->slots = calloc(SLOTS, sizeof noted)))) {
        return;
    }
    RecentSlot *slot = slot_of(recent, &noted.key);
    if (!is_for(slot, &noted.key, noted.size) || slot->version != noted.version) {
        recent->bytes -= slot->copy ? slot->size : 0;
        free(slot->copy);
        *slot = noted;
    } else if (!slot->copy && recent->bytes + noted.size <= MOST_BYTES &&
               (noted.copy = malloc(noted.size))) {
        memcpy(noted.copy, bytes, noted.size);
        recent->bytes += noted.size;
        *slot = noted; /* with its ticket, since the first module may only have had its hash */
    }
}

const void *recent_find_code(const Recent *recent, const EntryKey *key, const Content *packed)
{
    const RecentSlot *slot = find(recent, key, packed->size);
    return slot && slot->version == packed->checksum ? slot->copy : NULL;
}

void recent_note_code(Recent *recent, const EntryKey *key, const Content *packed, const void *code)
{
    if (packed->packed) {
        note(recent, (RecentSlot){*key, .version = packed->checksum, .size = packed->size}, code);
    }
}

static EntryKey module_key(const StoreKey *key)
{
    static_assert(sizeof(StoreTicket) == sizeof(StoreHash), "one takes the other's place");
    EntryKey entry = {.owner = record_owner_key(key->owner)};
    memcpy(&entry.ticket, &key->hash, sizeof entry.ticket);
    return entry;
}

StoreDigest recent_find_digest(const Recent *recent, const StoreKey *key)
{
    EntryKey entry = module_key(key);
    const RecentSlot *slot = find(recent, &entry, key->module.size);
    bool is_equal = slot && memcmp(slot->copy, key->module.data, slot->size) == 0;
    return is_equal ? (StoreDigest){slot->ticket, slot->version} : (StoreDigest){0};
}

void recent_note_digest(Recent *recent, const StoreKey *key, StoreDigest digest)
{
    RecentSlot noted = {module_key(key), digest.ticket, digest.secret, key->module.size, NULL};
    note(recent, noted, key->module.data);
}

void recent_free(Recent *recent)
{
    for (size_t i = 0; recent->slots && i < SLOTS; i++) {
        free(recent->slots[i].copy);
    }
    free(recent->slots);
    *recent = (Recent){0};
}
