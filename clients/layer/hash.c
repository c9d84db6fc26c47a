/* xxHash is compiled in from its header, so that the layer links libc alone. */
#include "clients/layer/hash.h"

#include "clients/lib/spvcache.h"

#include <stdio.h>
#include <string.h>

/* The analyzer would judge the library's code as if it were ours. */
#ifndef __clang_analyzer__
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

CodeHash hash_code(const void *code, size_t size)
{
    XXH128_hash_t value = XXH3_128bits(code, size);
    XXH128_canonical_t canonical;
    XXH128_canonicalFromHash(&canonical, value);
    CodeHash hash;
    memcpy(hash.bytes, canonical.digest, sizeof hash.bytes);
    snprintf(hash.text, sizeof hash.text, "%016llx%016llx", (unsigned long long)value.high64,
             (unsigned long long)value.low64);
    return hash;
}

uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size)
{
    return XXH3_64bits_withSeed(bytes, size, seed);
}

uint64_t hash_variant(uint64_t seed, const char *entry, uint32_t stage, const void *specialization)
{
    uint64_t hash = hash_bytes(seed + stage, entry, entry ? strlen(entry) : 0);
    SpvcacheSpecialization values = {0};
    if (specialization)
        memcpy(&values, specialization, sizeof values);
    for (uint32_t i = 0; i < values.entry_count && values.entries && values.data; i++) {
        SpvcacheMapEntry value;
        memcpy(&value, &values.entries[i], sizeof value);
        if (value.size <= values.data_size && value.offset <= values.data_size - value.size)
            hash =
                hash_bytes(hash + value.id, (const char *)values.data + value.offset, value.size);
    }
    return hash;
}
