/* xxHash is compiled in from its header, so that the layer links libc alone. */
#include "clients/layer/hash.h"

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
