/* The one copy of xxHash that the layer and the command share. */
#ifndef SPVCACHE_LAYER_HASH_H
#define SPVCACHE_LAYER_HASH_H

#include <stddef.h>
#include <stdint.h>

/* The name of a module: the hash by which the daemon knows it. */
typedef struct CodeHash {
    uint8_t bytes[16]; /* XXH3-128, canonical */
    char text[33];
} CodeHash;

CodeHash hash_code(const void *code, size_t size);

/* XXH3-64, for keys and checksums. */
uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size);

/* Of what a stage adds to its module. `specialization` is a VkSpecializationInfo or NULL. */
uint64_t hash_variant(uint64_t seed, const char *entry, uint32_t stage, const void *specialization);

#endif
