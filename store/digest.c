#include "store/digest.h"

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

uint64_t digest_checksum(const void *data, size_t size)
{
    return XXH3_64bits(data, size);
}

uint64_t digest_extend(uint64_t checksum, const void *data, size_t size)
{
    /* An odd factor loses no bit of what came before, and makes the order count. */
    return checksum * UINT64_C(0x9e3779b97f4a7c15) + digest_checksum(data, size);
}

void digest_set_secret(TicketMaker *maker, const Secret *secret)
{
    umac64_set_key(&maker->umac, secret->umac);
    aes128_set_encrypt_key(&maker->aes, secret->aes);
    maker->secret++;
}

/*
 * Two modules get one UMAC with a chance of 2^-60, however they were chosen, as long as its key is
 * secret. Tags with a fixed nonce would give that key away, so clients see them only encrypted.
 */
StoreDigest digest_module(TicketMaker *maker, const StoreKey *key)
{
    if (key->digest.secret == maker->secret) {
        return key->digest;
    }
    static const uint8_t nonce = 0;
    uint8_t block[AES_BLOCK_SIZE] = {0};
    umac64_set_nonce(&maker->umac, sizeof nonce, &nonce);
    umac64_update(&maker->umac, key->module.size, key->module.data);
    umac64_digest(&maker->umac, UMAC64_DIGEST_SIZE, block);
    memcpy(block + UMAC64_DIGEST_SIZE, &key->owner, sizeof key->owner);

    StoreTicket ticket;
    aes128_encrypt(&maker->aes, sizeof block, ticket.bytes, block);
    memcpy(ticket.bytes, key->hash.bytes, TICKET_HASH_BYTES);
    return (StoreDigest){ticket, maker->secret};
}
