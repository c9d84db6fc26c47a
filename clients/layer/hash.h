/* The name of a module: the hash by which the daemon knows it. */
#ifndef SPVCACHE_LAYER_HASH_H
#define SPVCACHE_LAYER_HASH_H

#include <stddef.h>
#include <stdint.h>

typedef struct CodeHash {
    uint8_t bytes[16]; /* XXH3-128, canonical */
    char text[33];
} CodeHash;

CodeHash hash_code(const void *code, size_t size);

#endif
