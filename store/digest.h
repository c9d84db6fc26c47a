/* Checksums, which find accidents, and tickets, which also withstand an attacker. */
#ifndef SPVCACHE_STORE_DIGEST_H
#define SPVCACHE_STORE_DIGEST_H

#include "store/store.h"

#include <nettle/aes.h>
#include <nettle/umac.h>

/* XXH3-64. */
uint64_t digest_checksum(const void *data, size_t size);

/* Takes another piece into a checksum that started as 0. */
uint64_t digest_extend(uint64_t checksum, const void *data, size_t size);

/* Random, and each cache's own. */
typedef struct Secret {
    uint8_t umac[UMAC_KEY_SIZE];
    uint8_t aes[AES128_KEY_SIZE];
} Secret;

/* For one thread at a time. It starts as zeros. */
typedef struct TicketMaker {
    struct umac64_ctx umac;
    struct aes128_ctx aes;
    uint64_t secret; /* how many it has been given */
} TicketMaker;

/* A ticket starts with this much of its module's hash. */
enum { TICKET_HASH_BYTES = 8 };

void digest_set_secret(TicketMaker *maker, const Secret *secret);

/* The key needs its owner, module and hash. Gives the key's own digest if that still holds. */
StoreDigest digest_module(TicketMaker *maker, const StoreKey *key);

#endif
