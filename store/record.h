/*
 * The keys and records of a cache file, as docs/formats.md describes them. Numbers in keys are
 * big-endian, so that keys sort by them; the others are in the machine's order, like LMDB's own.
 */
#ifndef SPVCACHE_STORE_RECORD_H
#define SPVCACHE_STORE_RECORD_H

#include "store/store.h"

#include <assert.h>

enum { RECORD_MAX_TEXT = 255 };

typedef struct OwnerKey {
    uint8_t bytes[4];
} OwnerKey;

typedef struct EntryKey {
    OwnerKey owner;
    StoreTicket ticket;
    uint8_t request[8]; /* a checksum of it */
} EntryKey;

/* The start of a key, which all the entries of one original share. */
#define ORIGINAL_KEY_SIZE offsetof(EntryKey, request)

OwnerKey record_owner_key(uint32_t owner);
uint32_t record_owner(OwnerKey key);
EntryKey record_entry_key(uint32_t owner, StoreTicket ticket, StoreBytes request);

/* The time of an entry's last use, with this bit if an application used it. */
typedef uint64_t LastUse;
#define USED_BY_APPLICATION (UINT64_C(1) << 63)

static inline uint64_t record_use_time(LastUse use)
{
    return use & ~USED_BY_APPLICATION;
}

/* The lowest is evicted first, and a warm-up spares all that rank from its start on. */
static inline uint64_t record_rank(LastUse use)
{
    return record_use_time(use) + (use & USED_BY_APPLICATION ? STORE_RECENT_NANOSECONDS : 0);
}

static inline LastUse record_better_use(LastUse a, LastUse b)
{
    return record_rank(a) > record_rank(b) ? a : b;
}

/* It has no checksum, because those of the records that it names cover its key. */
typedef struct IndexValue {
    uint64_t result; /* this and the next are the numbers of records */
    uint64_t original;
    LastUse last_use;
} IndexValue;

/* A module. In the file it is always packed. */
typedef struct Content {
    StoreBytes bytes;
    size_t size; /* unpacked */
    bool packed;
    uint64_t checksum; /* of the bytes, if they are packed */
} Content;

typedef struct Original {
    StoreHash hash;
    Content module;
} Original;

typedef struct ResultFields {
    uint64_t optimizer_version;
    uint64_t optimizer_nanoseconds;
    uint64_t created;
    uint32_t module_size;
    uint8_t outcome;
    uint8_t reason_code;
    uint8_t reason_size;
    uint8_t application_size;
} ResultFields;

typedef struct Result {
    ResultFields fields;
    StoreBytes reason;
    StoreBytes application;
    StoreBytes request;
    Content code;
} Result;

static_assert(sizeof(EntryKey) == 28 && sizeof(ResultFields) == 32, "they have no padding");

/* Either kind, ready to be written. It points into what it was made from. */
typedef struct Record {
    StoreBytes key;
    StoreBytes details[4];
    const Content *content;
} Record;

Record record_of_original(const EntryKey *key, const Original *original);
Record record_of_result(const EntryKey *key, const Result *result);
size_t record_size(Record record);
void record_write(Record record, uint8_t *out);

/* These verify all but the content, and point into `stored`. */
bool record_read_original(const EntryKey *key, StoreBytes stored, Original *original);
bool record_read_result(const EntryKey *key, StoreBytes stored, Result *result);

bool record_content_is_sound(const Content *content);

/* What a result adds to the statistic `bytes`. */
uint64_t record_counted_bytes(const Result *result);

#endif
