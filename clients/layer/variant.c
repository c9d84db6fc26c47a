#include "clients/layer/variant.h"

#include "base/hash.h"
#include "base/shell_word.h"

#include <stdbool.h>
#include <string.h>

typedef struct Value {
    uint32_t id;
    const char *bytes;
    size_t size;
} Value;

/* Steps to the next value that lies within the data. Start with `index` at 0. */
static bool next_value(const void *specialization, uint32_t *index, Value *value)
{
    SpvcacheSpecialization values = {0};
    if (specialization)
        memcpy(&values, specialization, sizeof values);
    while (*index < values.entry_count && values.entries && values.data) {
        SpvcacheMapEntry entry;
        memcpy(&entry, &values.entries[(*index)++], sizeof entry);
        if (entry.size <= values.data_size && entry.offset <= values.data_size - entry.size) {
            *value = (Value){entry.id, (const char *)values.data + entry.offset, entry.size};
            return true;
        }
    }
    return false;
}

uint64_t variant_hash(uint64_t seed, const char *entry, uint32_t stage, const void *specialization)
{
    uint64_t hash = hash_bytes(seed + stage, entry, entry ? strlen(entry) : 0);
    Value value;
    for (uint32_t index = 0; next_value(specialization, &index, &value);)
        hash = hash_bytes(hash + value.id, value.bytes, value.size);
    return hash;
}

static void write_variant(FILE *stream, const SpvcacheRequest *request)
{
    fputs(" --entry ", stream);
    shell_word_write(stream, request->entry);
    fputs(" --freeze", stream);
    Value value;
    for (uint32_t index = 0; next_value(request->specialization, &index, &value);) {
        unsigned long long bits = 0;
        if (value.size > sizeof bits)
            continue;
        memcpy(&bits, value.bytes, value.size);
        fprintf(stream, " --spec %u=0x%0*llx", (unsigned)value.id, 2 * (int)value.size, bits);
    }
}

char *variant_options(const SpvcacheRequest *request)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return NULL;
    fputs("--for-driver", stream);
    if (request->entry)
        write_variant(stream, request);
    fclose(stream);
    return text;
}
