/* Each digest seeds the next. Marks on disk hold these values. */
#include "tools/warm/digest.h"

#include "base/hash.h"

#include <string.h>

uint64_t digest_bytes(uint64_t digest, const void *bytes, size_t size)
{
    return hash_bytes(digest, bytes, size);
}

uint64_t digest_text(uint64_t digest, const char *text)
{
    return text ? digest_bytes(digest, text, strlen(text) + 1) : digest_bytes(digest, "", 1);
}
