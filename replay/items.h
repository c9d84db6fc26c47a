/*
 * The objects that a child has fetched, decoded, and perhaps created on its device. Their number
 * is bounded by dropping all of them between two uses.
 */
#ifndef SPVCACHE_REPLAY_ITEMS_H
#define SPVCACHE_REPLAY_ITEMS_H

#include "recording/decode.h"
#include "replay/shader.h"

typedef enum ItemState {
    ITEM_NAMED,
    ITEM_LOADING,
    ITEM_LOADED,
    ITEM_SUPPORTED, /* by the device, as are all that it needs */
    ITEM_FITTING,   /* see checker_check_fit */
    ITEM_REFUSED,   /* `outcome` says why */
} ItemState;

typedef struct Item Item;
struct Item {
    Object object;
    ItemState state;
    unsigned depth;  /* of the longest chain of dependencies below it */
    Decoded decoded; /* in place of handles it has items; see item_of */
    Item **needs;
    uint32_t need_count;
    EntryPoint *entries; /* of code */
    uint64_t handle;     /* 0 until it is created */
    ReplayOutcome outcome;
    Item *next_in_bucket;
    Item *older;
};

enum { ITEM_BUCKETS = 8192 };

/* Starts zeroed, but for the device. */
typedef struct Items {
    const Device *device;
    Item *buckets[ITEM_BUCKETS];
    Item *newest;
    size_t count;
    size_t bytes;
    unsigned nesting;
} Items;

/* A pipeline or shader objects: loaded, as is all that it needs but code, or else refused. */
Item *items_load_use(Items *items, ObjectId id);

/* Code is fetched only when it is needed. False if the item is refused. */
bool items_load(Items *items, Item *item);

/* Decodes a loaded item again, with the handles of the items that it needs. */
DecodeStatus item_decode_for_driver(const Item *item, Decoded *decoded);

/* Takes a handle, or the code of a shader object, from an item's `decoded`. NULL for a null one. */
#define item_of(handle) ((const Item *)(uintptr_t)(handle))

/* Returns false. */
bool item_refuse_for(Item *item, const Item *needed);

void decode_explain(DecodeStatus status, const Decoded *decoded, ReplayOutcome *outcome);

bool items_are_many(const Items *items);

/* Their handles must have been destroyed. */
void items_clear(Items *items);

#endif
