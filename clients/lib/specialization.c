/* Only ids and values are sent, so the order and layout that a caller chose make no new entry. */
#include "clients/lib/specialization.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ENTRIES = PROTOCOL_MAX_OPTIONS / sizeof(ProtocolSpec) };

#define REFUSE(...) attempt_fail(attempt, SPVCACHE_INVALID, 0, __VA_ARGS__)

static bool read_entry(const SpvcacheSpecialization *info, size_t index, ProtocolSpec *spec,
                       Attempt *attempt)
{
    SpvcacheMapEntry entry;
    memcpy(&entry, (const char *)info->entries + index * sizeof entry, sizeof entry);
    if (entry.size != 1 && entry.size != 2 && entry.size != 4 && entry.size != 8)
        return REFUSE("specialization constant %u has %zu bytes, not 1, 2, 4 or 8", entry.id,
                      entry.size);
    if (!info->data || (uint64_t)entry.offset + entry.size > info->data_size)
        return REFUSE("specialization constant %u lies outside the %zu bytes of data", entry.id,
                      info->data ? info->data_size : 0);
    *spec = (ProtocolSpec){.id = entry.id, .size = (uint32_t)entry.size};
    size_t padding = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? sizeof spec->value - entry.size : 0;
    memcpy((char *)&spec->value + padding, (const char *)info->data + entry.offset, entry.size);
    return true;
}

bool specialization_read(const void *given, ProtocolOptions *options, Attempt *attempt)
{
    /* Copied, here and above, since the caller's structures may be of Vulkan's types. */
    SpvcacheSpecialization info = {0};
    if (given)
        memcpy(&info, given, sizeof info);
    if (info.entry_count == 0)
        return true;
    if (!info.entries)
        return REFUSE("the specialization has a count but no entries");
    if (info.entry_count > MOST_ENTRIES)
        return REFUSE("the specialization has more than %d entries", MOST_ENTRIES);

    ProtocolSpec *specs = calloc(info.entry_count, sizeof *specs);
    options->specs = specs;
    if (!specs)
        return attempt_out_of_memory(attempt);
    for (size_t i = 0; i < info.entry_count; i++)
        if (!read_entry(&info, i, &specs[i], attempt))
            return false;
    protocol_sort_specs(specs, info.entry_count);

    size_t count = 1;
    for (size_t i = 1; i < info.entry_count; i++) {
        if (specs[i].id != specs[count - 1].id)
            specs[count++] = specs[i];
        else if (memcmp(&specs[i], &specs[count - 1], sizeof *specs) != 0)
            return REFUSE("specialization constant %u is given two values", specs[i].id);
    }
    options->spec_count = count;
    return true;
}
