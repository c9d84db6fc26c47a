/* A running 64-bit hash. It tells files and variants apart, and decides no shader's bytes. */
#ifndef SPVCACHE_TOOLS_WARM_DIGEST_H
#define SPVCACHE_TOOLS_WARM_DIGEST_H

#include "base/hash.h"

#include <string.h>

/* `digest` is 0, or an earlier result. NULL counts as the empty text. */
static inline uint64_t digest_text(uint64_t digest, const char *text)
{
    return hash_bytes(digest, text ? text : "", text ? strlen(text) + 1 : 1);
}

#define DIGEST_NUMBERS(digest, ...)                                                                \
    hash_bytes(digest, (const uint64_t[]){__VA_ARGS__}, sizeof((const uint64_t[]){__VA_ARGS__}))

#endif
