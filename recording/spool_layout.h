/* The spool's files, for the code behind spool.h. */
#ifndef SPVCACHE_RECORDING_SPOOL_LAYOUT_H
#define SPVCACHE_RECORDING_SPOOL_LAYOUT_H

#include "recording/object.h"

#include <assert.h>
#include <stdalign.h>
#include <stdatomic.h>

/* Any change to this file needs another. */
#define SPOOL_VERSION UINT64_C(0x336c6f6f70737073) /* "spspool3" */

#define SPOOL_KNOWN_FILE "known"
#define SPOOL_IDENTIFIERS_FILE "identifiers" /* SpoolIdentifier each, until they are learned */

/* A key goes to the large table only if the first is crowded, so most games touch few pages. */
enum { SPOOL_FIRST_KEYS = 1 << 15, SPOOL_KEYS = 1 << 20, SPOOL_IDENTIFIERS = 1 << 17 };

/* Making a file takes 20 µs, which is more than all the rest of recording. So a batch goes into a
 * run of slots, unless it is large or the slots that are next in turn have not been drained. */
enum { SPOOL_SLOTS = 4096, SPOOL_SLOT_SIZE = 1 << 10, SPOOL_MOST_SLOTS_EACH = 256 };

/* A slot's state is 0 while it is free, and then this. The first of a run gets its batch's number
 * once that is whole. */
#define SPOOL_SLOT_TAKEN UINT64_MAX

typedef struct SpoolHeader {
    uint64_t version;
    uint64_t room;
    uint64_t start; /* CLOCK_MONOTONIC, in milliseconds */
} SpoolHeader;

/* The tables are of open addressing, with 0 in a free place. Nothing ever leaves them. */
typedef struct SpoolShared {
    SpoolHeader header;
    alignas(8) _Atomic uint64_t used;    /* of the room */
    alignas(8) _Atomic uint64_t batches; /* ever begun; a batch's file is named by its number */
    alignas(8) _Atomic uint64_t turn;    /* the next slot to try, counted on past the end */
    alignas(8) _Atomic uint64_t states[SPOOL_SLOTS];
    alignas(8) _Atomic uint64_t first_keys[SPOOL_FIRST_KEYS];
    char slots[SPOOL_SLOTS * SPOOL_SLOT_SIZE];
    alignas(8) _Atomic uint64_t keys[SPOOL_KEYS];
    alignas(8) _Atomic uint64_t identifiers[SPOOL_IDENTIFIERS];
    alignas(8) _Atomic uint64_t identified[SPOOL_IDENTIFIERS];
} SpoolShared;

static_assert(
    sizeof(SpoolShared) ==
        sizeof(uint64_t[6 + SPOOL_SLOTS + SPOOL_FIRST_KEYS + SPOOL_KEYS + 2 * SPOOL_IDENTIFIERS]) +
            sizeof(char[SPOOL_SLOTS][SPOOL_SLOT_SIZE]),
    "there is no padding");

struct Spool {
    SpoolShared *shared;
    char folder[];
};

/* A batch is its size as a uint64_t, and then each entry: this, its bytes, and padding up to 8. */
typedef struct SpoolEntryHeader {
    ObjectId id;
    uint32_t type;
    uint32_t size;
} SpoolEntryHeader;

static inline uint64_t spool_entry_size(uint32_t bytes)
{
    return sizeof(SpoolEntryHeader) + (bytes + UINT64_C(7)) / 8 * 8;
}

static inline uint64_t spool_slots_for(uint64_t batch_size)
{
    return (batch_size + SPOOL_SLOT_SIZE - 1) / SPOOL_SLOT_SIZE;
}

/* A file takes whole pages. */
static inline uint64_t spool_room_for(uint64_t batch_size)
{
    return (batch_size + 4095) / 4096 * 4096;
}

#endif
