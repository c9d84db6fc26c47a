/* XXH3, compiled in so that the command loads no library for it. */
#include "clients/cli/warm/digest.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t digest_bytes(uint64_t digest, const void *bytes, size_t size)
{
    return XXH3_64bits_withSeed(bytes, size, digest);
}

uint64_t digest_text(uint64_t digest, const char *text)
{
    return text ? digest_bytes(digest, text, strlen(text) + 1) : digest_bytes(digest, "", 1);
}
