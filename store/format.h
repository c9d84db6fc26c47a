/* The tables, keys and records of a cache file, as docs/cache.md describes them.
 *
 * Numbers in keys are big-endian, so that keys sort by them. Those in records are in the machine's
 * own order, like LMDB's pages. A record is sealed: a checksum of its key and itself follows it.
 */
#ifndef SPVCACHE_STORE_FORMAT_H
#define SPVCACHE_STORE_FORMAT_H

#include "store/store.h"

#include <assert.h>
#include <endian.h>
#include <lmdb.h>
#include <string.h>

enum {
    FORMAT_VERSION = 1,
    FORMAT_MAX_TEXT = 255,
    /* A longer request is a blob, so that every record fits in a leaf page. */
    FORMAT_MAX_INLINE_REQUEST = 1024,
    FORMAT_SEAL_SIZE = sizeof(uint64_t),
};

#define FORMAT_VERSION_KEY "format"  /* a uint32_t, laid out alike in every version */
#define FORMAT_CLOCK_KEY "clock"     /* a uint64_t: no id or stamp in the file is later */
#define FORMAT_CURRENT_KEY "current" /* a CurrentRecord; may be absent */

typedef enum Table {
    TABLE_META,      /* the keys above */
    TABLE_HASHES,    /* HashKey -> nothing */
    TABLE_ORIGINALS, /* IdKey of a ticket -> OriginalRecord */
    TABLE_RESULTS,   /* ResultKey -> ResultRecord, short request, reason, application */
    TABLE_CHUNKS,    /* ChunkKey -> at most a page of a blob; not sealed */
    TABLE_LOOSE,     /* IdKey of a blob that is half written or half removed -> nothing */
    TABLE_USES,      /* ResultKey -> its AgeKey */
    TABLE_AGES,      /* AgeKey -> ResultKey */
    TABLE_OWNERS,    /* OwnerKey -> OwnerRecord */
    TABLE_COUNT,
} Table;

typedef struct IdKey {
    uint8_t bytes[8];
} IdKey;

typedef struct OwnerKey {
    uint8_t bytes[4];
} OwnerKey;

typedef struct HashKey {
    OwnerKey owner;
    StoreHash hash;
    IdKey ticket;
} HashKey;

typedef struct ResultKey {
    IdKey ticket;
    StoreHash request;
} ResultKey;

typedef struct ChunkKey {
    IdKey blob;
    uint8_t index[4];
} ChunkKey;

/* An owner's keys with the same `used` sort in the order of eviction. */
typedef struct AgeKey {
    OwnerKey owner;
    uint8_t used; /* 0 until an application has asked for it */
    IdKey stamp;
} AgeKey;

/* Bytes kept in chunks. All zero for none. */
typedef struct Blob {
    uint64_t id;
    uint64_t size;
    uint64_t checksum;
} Blob;

typedef struct OriginalRecord {
    Blob module; /* its id is the ticket */
    StoreHash hash;
    uint32_t owner;
    uint32_t reserved;
} OriginalRecord;

typedef struct ResultRecord {
    Blob code;
    Blob long_request;
    uint64_t optimizer_version;
    uint64_t optimizer_nanoseconds;
    uint64_t created;
    uint32_t owner;
    uint32_t request_size; /* of what follows the record; 0 with a long request */
    uint8_t reason_size;
    uint8_t application_size;
    uint8_t outcome;
    uint8_t request_counted; /* 1 if the owner's bytes include the long request */
    uint32_t module_size;    /* the original's, which spares a hit by ticket a lookup; or 0 */
} ResultRecord;

/* As of the commit that stored this clock, nothing was left for this optimizer to redo. Any commit
 * that does not renew the record voids it, also one by a daemon that knows nothing of it. */
typedef struct CurrentRecord {
    uint64_t optimizer_version;
    uint64_t clock;
} CurrentRecord;

typedef struct OwnerRecord {
    uint64_t entries;
    uint64_t bytes;
    uint64_t generation;
} OwnerRecord;

static_assert(sizeof(HashKey) == 28 && sizeof(ResultKey) == 24 && sizeof(AgeKey) == 13 &&
                  sizeof(OriginalRecord) == 48 && sizeof(ResultRecord) == 88,
              "stored structures have no padding");

enum {
    FORMAT_MAX_RECORD = sizeof(ResultRecord) + FORMAT_MAX_INLINE_REQUEST + 2 * FORMAT_MAX_TEXT,
};

/* An object, or a string without its terminator, as LMDB takes it. */
#define FORMAT_VAL(object) ((MDB_val){sizeof(object), (void *)&(object)})
#define FORMAT_NAME(text) ((MDB_val){sizeof(text) - 1, (text)})

static inline IdKey format_id_key(uint64_t id)
{
    IdKey key;
    id = htobe64(id);
    memcpy(key.bytes, &id, sizeof id);
    return key;
}

static inline uint64_t format_id(const void *id_key)
{
    uint64_t id;
    memcpy(&id, id_key, sizeof id);
    return be64toh(id);
}

static inline OwnerKey format_owner_key(uint32_t owner)
{
    OwnerKey key;
    owner = htobe32(owner);
    memcpy(key.bytes, &owner, sizeof owner);
    return key;
}

static inline uint32_t format_owner(OwnerKey key)
{
    uint32_t owner;
    memcpy(&owner, key.bytes, sizeof owner);
    return be32toh(owner);
}

/* The lowest is evicted first, and a warm-up spares all that rank from its start on. */
static inline uint64_t format_rank(const AgeKey *age)
{
    return format_id(&age->stamp) + (age->used ? STORE_RECENT_NANOSECONDS : 0);
}

static inline ChunkKey format_chunk_key(uint64_t blob, uint32_t index)
{
    ChunkKey key = {.blob = format_id_key(blob)};
    index = htobe32(index);
    memcpy(key.index, &index, sizeof index);
    return key;
}

static inline HashKey format_hash_key(const OriginalRecord *original)
{
    return (HashKey){format_owner_key(original->owner), original->hash,
                     format_id_key(original->module.id)};
}

static inline ResultKey format_result_key(StoreTicket ticket, StoreBytes request)
{
    return (ResultKey){format_id_key(ticket), store_hash(request.data, request.size)};
}

/* For hash tables in memory. The low bits are good. */
static inline uint64_t format_spread(uint64_t value)
{
    return (value * UINT64_C(0x9e3779b97f4a7c15)) >> 32;
}

static inline uint64_t format_spread_result(const ResultKey *key)
{
    return format_spread(format_id(&key->ticket) ^ format_id(&key->request));
}

#endif
