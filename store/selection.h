/* Listing and removing some of one owner's entries. Both wait for the disk, like store_flush, and
 * cover the earlier puts and hits. */
#ifndef SPVCACHE_STORE_SELECTION_H
#define SPVCACHE_STORE_SELECTION_H

#include "store/store.h"

/* A slice of a listing ends once it has looked at this many entries. */
enum { STORE_SLICE_ENTRIES = 2048 };

/* Where the next slice begins. Any bytes are safe, and all zero is the start. */
typedef struct StorePosition {
    StoreTicket ticket;
    uint8_t request[8];
} StorePosition;

typedef struct StoreSelection {
    uint32_t owner;
    const StoreHash *hash;  /* of the original; NULL for any */
    StoreBytes application; /* empty for any */
    uint64_t used_before;   /* nanoseconds since 1970; UINT64_MAX for any time */
    bool only_failures;     /* this optimizer's entries with the outcome STORE_DENIED */
    bool with_originals;    /* a listing gives each entry's `packed_module` */

    /* Each call sets the rest. */
    StorePosition position;
    bool ended;
    size_t count;                     /* of the entries that this call showed or removed */
    char message[STORE_MESSAGE_SIZE]; /* why it returned false */
} StoreSelection;

typedef struct StoreEntry {
    StoreKey key;             /* by ticket, with the module's size and hash */
    StoreResult result;       /* of the code, only its size */
    StoreBytes packed_module; /* as PACKING_SMALL has it; empty if the original is damaged */
    uint64_t optimizer_version;
    uint64_t created; /* this and the next are nanoseconds since 1970 */
    uint64_t last_used;
    bool warmed;  /* that use was a warm-up's */
    bool current; /* made by this store's optimizer */
    bool denied;  /* by the user */
} StoreEntry;

/* The bytes are good until it returns. False ends the slice. */
typedef bool StoreEntryVisitor(void *context, const StoreEntry *entry);

/* By ticket, which starts like the hash. Damaged entries are passed over: to a request they are
 * misses. */
bool store_list_slice(Store *store, StoreSelection *selection, StoreEntryVisitor *visit,
                      void *context);

/* Removes all that are selected, wherever the position is. */
bool store_remove(Store *store, StoreSelection *selection);

#endif
