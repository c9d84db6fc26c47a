/* Checksums. Keys come from store_hash(), which is defined beside them. */
#ifndef SPVCACHE_STORE_DIGEST_H
#define SPVCACHE_STORE_DIGEST_H

#include <stddef.h>
#include <stdint.h>

/* Adds bytes to a checksum that starts at 0. The result depends on where the bytes were split. */
uint64_t digest_extend(uint64_t checksum, const void *data, size_t size);

#endif
