/* The puts that wait for the disk, in the order in which they came. */
#ifndef SPVCACHE_STORE_PUT_QUEUE_H
#define SPVCACHE_STORE_PUT_QUEUE_H

#include "store/chunks.h"
#include "store/entries.h"
#include "store/packing.h"
#include "store/set.h"

#include <sys/queue.h>

typedef struct Put {
    FileEntry
        entry; /* first, so that a put starts with its key; it owns the bytes of its contents */
    StoreUse use;
    bool adds_entry; /* these two are what it will change in the statistics */
    int64_t added_bytes;
    int refusal; /* why the writer did not store it, or 0 */
    STAILQ_ENTRY(Put) next;
    char texts[];
} Put;

/* A put's contents once they are packed. */
typedef struct PackedContents {
    Content code;
    Content module;
} PackedContents;

/* Where one thread gets memory. Contents are kept apart, since packing replaces them. */
typedef struct PutMemory {
    Chunks puts;
    Chunks contents;
} PutMemory;

void put_memory_trim(PutMemory *memory);

/* Copies the bytes. The key needs its ticket, hash and module's size. NULL without memory. */
Put *put_create(PutMemory *memory, const StoreKey *key, const StoreResult *result,
                uint64_t optimizer_version, uint64_t now);
void put_destroy(Put *put);

/* The memory that it holds. */
size_t put_size(const Put *put);

/* Packing is slow, so it leaves the put as it is. What it cannot pack, it gives unchanged. */
PackedContents put_pack(PutMemory *memory, const Put *put, Packer *packer);
void put_adopt(Put *put, PackedContents contents);
bool put_is_packed(const Put *put);

/* Packing begins once this many bytes wait for it. */
enum { QUEUE_ENOUGH_TO_PACK = 256 << 10 };

typedef struct PutQueue {
    STAILQ_HEAD(PutList, Put) puts;
    Put *first_unpacked;
    Set by_entry;    /* the latest put of each key */
    Set by_original; /* the latest that brings each original */
    size_t count;
    size_t size;
    size_t unpacked_count;
    size_t unpacked_size;
} PutQueue;

void put_queue_init(PutQueue *queue);
bool put_queue_add(PutQueue *queue, Put *put);                         /* false without memory */
void put_queue_adopt_packed(PutQueue *queue, PackedContents contents); /* of `first_unpacked` */
Put *put_queue_take_first(PutQueue *queue);                            /* it must be past packing */

#endif
