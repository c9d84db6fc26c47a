/* The set of denials: an array in the order of its keys. */
#include "store/denials.h"

#include "store/digest.h"

#include <stdlib.h>

/* The index of the first item that is not below `key`. */
static size_t place_of(const Denials *denials, DenialKey key)
{
    size_t low = 0;
    for (size_t high = denials->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (memcmp(&denials->items[middle].key, &key, sizeof key) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static size_t first_of(const Denials *denials, uint32_t owner)
{
    return place_of(denials, (DenialKey){.owner = format_owner_key(owner)});
}

static bool belongs_to(const Denials *denials, size_t index, uint32_t owner)
{
    return index < denials->count && format_owner(denials->items[index].key.owner) == owner;
}

Denial *denials_find(const Denials *denials, DenialKey key)
{
    size_t place = place_of(denials, key);
    bool found = place < denials->count && !memcmp(&denials->items[place].key, &key, sizeof key);
    return found ? &denials->items[place] : NULL;
}

bool denials_have_owner(const Denials *denials, uint32_t owner)
{
    return belongs_to(denials, first_of(denials, owner), owner);
}

DenialSummary denials_summarize(const Denials *denials, uint32_t owner)
{
    DenialSummary summary = {.first = first_of(denials, owner)};
    for (; belongs_to(denials, summary.first + summary.count, owner); summary.count++) {
        const Denial *denial = &denials->items[summary.first + summary.count];
        summary.module_bytes += denial->module_size;
        summary.digest = digest_extend(summary.digest, &denial->key, sizeof denial->key);
    }
    return summary;
}

bool denials_reserve(Denials *denials)
{
    if (denials->count < denials->capacity) {
        return true;
    }
    size_t capacity = denials->capacity * 2 + 8;
    Denial *items = reallocarray(denials->items, capacity, sizeof *items);
    if (items) {
        denials->items = items;
        denials->capacity = capacity;
    }
    return items != NULL;
}

Denial *denials_add(Denials *denials, DenialKey key)
{
    Denial *denial = denials_find(denials, key);
    if (!denial) {
        size_t place = place_of(denials, key);
        denial = &denials->items[place];
        memmove(denial + 1, denial, (denials->count++ - place) * sizeof *denial);
        *denial = (Denial){.key = key};
    }
    return denial;
}

bool denials_remove(Denials *denials, DenialKey key)
{
    Denial *denial = denials_find(denials, key);
    if (denial) {
        const Denial *last = &denials->items[--denials->count];
        memmove(denial, denial + 1, (size_t)(last - denial) * sizeof *denial);
    }
    return denial != NULL;
}
