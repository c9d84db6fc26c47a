/* A running 64-bit hash. It tells files and variants apart, and decides no shader's bytes. */
#ifndef SPVCACHE_TOOLS_WARM_DIGEST_H
#define SPVCACHE_TOOLS_WARM_DIGEST_H

#include <stddef.h>
#include <stdint.h>

/* `digest` is 0, or what an earlier call returned. */
uint64_t digest_bytes(uint64_t digest, const void *bytes, size_t size);

/* NULL counts as the empty text. */
uint64_t digest_text(uint64_t digest, const char *text);

#define DIGEST_NUMBERS(digest, ...)                                                                \
    digest_bytes(digest, (const uint64_t[]){__VA_ARGS__}, sizeof((const uint64_t[]){__VA_ARGS__}))

#endif
