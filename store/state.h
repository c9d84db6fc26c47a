/* What the loop's side and the writing side of a store share. */
#ifndef SPVCACHE_STORE_STATE_H
#define SPVCACHE_STORE_STATE_H

#include "store/deny_list.h"
#include "store/format1.h"
#include "store/put_queue.h"
#include "store/recent.h"
#include "store/touches.h"
#include "store/tree.h"

#include <stdatomic.h>

enum { STATE_REOPEN_DELAY_MS = 1000 };

/* As in StoreStats. */
typedef struct Loss {
    OwnerKey owner;
    uint64_t lost_until;
    uint64_t full_until;
} Loss;

/* The memory that one thread's lookups use. */
typedef struct Reader {
    Scratch copy;
    Packer packer;
    Recent recent_code;
    Recent recent_modules;
    char reason[RECORD_MAX_TEXT];
} Reader;

struct Store {
    StoreConfig config;
    pthread_t writer;
    _Atomic uint64_t clock;
    _Atomic uint64_t max_size;   /* the cap in force */
    _Atomic uint64_t index_size; /* in bytes, as of the last commit */
    atomic_bool outdated;        /* some entries may be another optimizer's */
    atomic_bool file_is_gone;    /* the loop has found it so, and waits for it to be opened anew */
    DenyList deny_list;
    Reader reader; /* this and the next are the loop's own */
    PutMemory new_puts;

    /* These belong to the thread that has the turn to write. */
    Secret secret;
    Packer packer;
    PutMemory packed_puts;
    int open_error;    /* why there is no file to write to, or 0 */
    bool unchecked;    /* the file is in use, though a check of it is due */
    bool too_large;    /* for the cap, which has been lowered */
    bool died_writing; /* the last daemon did */
    Format1Position migrated_to;

    /* The lock guards the rest. No commit and no packing runs under it. */
    pthread_mutex_t lock;

    /* Only the thread with the turn changes these, so it may read them without the lock. */
    Folder folder;
    Database *database;   /* NULL if there is no usable file */
    Format1 *old_file;    /* NULL unless it is being migrated */
    Transaction snapshot; /* of the last commit, for the loop */
    TicketMaker tickets;

    PutQueue queue;
    Touches touches;
    Tree evicted; /* the keys of those that the snapshot still has */
    Tree losses;
    Loss loss_of_all;
    StoreStats totals; /* the fields that are not per owner */

    pthread_cond_t work;      /* the writer thread waits for something to do */
    pthread_cond_t turn_free; /* other threads wait for the turn */
    bool turn_taken;
    unsigned turn_wanted;
    uint64_t write_due; /* these two are in milliseconds; UINT64_MAX for never */
    uint64_t trim_due;
    bool closing;
};

/* Nanoseconds since 1970, but always more than the last. Any thread. */
uint64_t state_tick(Store *store);
/* Of the clock that deadlines go by. */
uint64_t state_milliseconds(void);

/* How many bytes of packed puts are worth a commit. */
uint64_t state_batch_size(const Store *store);
/* How much a commit may write, and how much of the cap that leaves for entries. */
uint64_t state_commit_size(const Store *store);
uint64_t state_room(const Store *store);
/* The size that the file may reach, since not all of its free room can be used. */
uint64_t state_file_limit(const Store *store);

/* No warm-up under way is whole any more. It takes the lock. */
void state_lose_for_all(Store *store);

/* The rest need the lock. */

/* Has the writer thread write within that time. */
void state_schedule(Store *store, uint64_t milliseconds);

/* Whose entries a user gets: its own, except from a shared cache, which has root's. */
uint32_t state_owner_in_file(const Store *store, uint32_t user);

/* Whether the file or its folder has been deleted or moved. */
bool state_file_is_gone(const Store *store);

void state_add_loss(Store *store, Loss loss);
Loss state_loss_of(const Store *store, OwnerKey owner);

/* Counts a put that is not stored. */
void state_drop_put(Store *store, OwnerKey owner, StoreUse use, bool for_lack_of_room);

#endif
