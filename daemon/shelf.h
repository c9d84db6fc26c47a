/* The daemon's record of the modules that one worker keeps ready for further variants. */
#ifndef SPVCACHE_DAEMON_SHELF_H
#define SPVCACHE_DAEMON_SHELF_H

#include "daemon/worker.h"
#include "store/store.h"

typedef struct ShelfSlot {
    StoreTicket ticket; /* 0 until the module has one */
    size_t size;        /* 0 if the slot is empty */
    uint64_t last_use;
} ShelfSlot;

/* All zero is empty. */
typedef struct Shelf {
    ShelfSlot slots[WORKER_SLOTS];
    uint64_t clock;
} Shelf;

/* The slot of that module, or WORKER_NO_SLOT. */
unsigned shelf_find(const Shelf *shelf, StoreTicket ticket);

/* Takes a slot, dropping the modules longest unused. WORKER_NO_SLOT if that size is not kept. */
unsigned shelf_add(Shelf *shelf, StoreTicket ticket, size_t size);

/* Counts `slot`, unless it is WORKER_NO_SLOT, as used, and gives the order for a job on it. */
WorkerOrder shelf_use(Shelf *shelf, unsigned slot);

#endif
