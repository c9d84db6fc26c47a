/* XXH3 at the best vector level that this processor has. */
#include "store/digest.h"

#include "store/store.h"

#include <string.h>
#include <xxhash.h>
#ifdef STORE_XXH_DISPATCH
#include <xxh_x86dispatch.h>
#endif

StoreHash store_hash(const void *data, size_t size)
{
    XXH128_canonical_t canonical;
    XXH128_canonicalFromHash(&canonical, XXH3_128bits(data, size));
    StoreHash hash;
    memcpy(hash.bytes, canonical.digest, sizeof hash.bytes);
    return hash;
}

uint64_t digest_extend(uint64_t checksum, const void *data, size_t size)
{
    /* An odd factor loses no bit of what came before, and makes the order count. */
    return checksum * UINT64_C(0x9e3779b97f4a7c15) + XXH3_64bits(data, size);
}
