/* xxHash, for those that link libc alone. */
#ifndef SPVCACHE_BASE_HASH_H
#define SPVCACHE_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

/* The name of a module: the hash by which the daemon knows it. protocol_hash_text spells it. */
typedef struct CodeHash {
    uint8_t bytes[16]; /* XXH3-128, canonical */
} CodeHash;

CodeHash hash_code(const void *code, size_t size);

/* XXH3-64, for keys and checksums. */
uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size);

#endif
