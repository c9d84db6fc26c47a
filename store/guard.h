/* Turns a crash or an endless loop on the cache file into the loss of that file alone. */
#ifndef SPVCACHE_STORE_GUARD_H
#define SPVCACHE_STORE_GUARD_H

#include "store/database.h"

/* What a thread is doing, and so which of its faults are the file's. */
typedef enum GuardState {
    GUARD_OUTSIDE,   /* none */
    GUARD_BORROWING, /* it holds bytes of the map: a page that cannot be read */
    GUARD_COPYING,   /* one long call of LMDB: any crash */
    GUARD_INSIDE,    /* any crash, and seconds of processor time without progress */
} GuardState;

/* Both are for the calling thread, and cost a store or two. */
void guard_set(GuardState state);
void guard_note_progress(void);

/* Names the database whose file takes the blame, or NULL. */
void guard_cover(const Database *database);

/* For a thread other than the one that called store_guard. */
void guard_start_thread(void);
void guard_end_thread(void);

#endif
