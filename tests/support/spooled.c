#include "tests/support/spooled.h"

#include "recording/decode.h"
#include "recording/spool_layout.h"

void spooled_take_slots(const char *folder)
{
    Spool *spool = spool_open(folder);
    for (int i = 0; i < SPOOL_SLOTS; i++)
        atomic_compare_exchange_strong(&spool->shared->states[i], &(uint64_t){0}, SPOOL_SLOT_TAKEN);
    spool_close(spool);
}

bool spooled_has(const Spooled *spooled, uint64_t key)
{
    for (size_t i = 0; i < spooled->key_count; i++)
        if (spooled->keys[i] == key)
            return true;
    return false;
}

static bool has_object(void *spooled, ObjectKind kind, ObjectId id)
{
    (void)kind;
    return spooled_has(spooled, id);
}

static void add_key(Spooled *spooled, uint64_t key, bool is_sound, unsigned *count)
{
    if (!is_sound || spooled->key_count == SPOOLED_MOST) {
        spooled->faults++;
    } else if (spooled_has(spooled, key)) {
        spooled->repeats++;
    } else {
        spooled->keys[spooled->key_count++] = key;
        ++*count;
    }
}

static void take(void *context, const SpoolEntry *entry)
{
    Spooled *spooled = context;
    if (entry->type == SPOOL_ENVIRONMENT) {
        spooled->environments++;
        spooled->faults += entry->size == 0 || !spooled_has(spooled, entry->id);
    } else if (entry->type == SPOOL_USE) {
        const SpoolUse *use = entry->bytes;
        add_key(spooled, spool_use_key(use->device, entry->id),
                spooled_has(spooled, use->device) && spooled_has(spooled, entry->id),
                &spooled->uses);
    } else {
        Object object = {entry->id, entry->type, entry->size, entry->bytes};
        add_key(spooled, object.id,
                object.id == object_id(object.kind, object.bytes, object.size) &&
                    decode_dependencies(&object, has_object, spooled) == DECODE_OK,
                &spooled->objects[object.kind]);
    }
}

static void keep(void *context)
{
    (void)context;
}

void spooled_read(Spooled *spooled, const char *folder)
{
    Spool *spool = spool_open(folder);
    if (spool)
        spool_drain(spool, &(SpoolReader){take, keep, spooled});
    spooled->faults += !spool;
    spool_close(spool);
}
