/* What the loop's side (view.h) and the writer (writer.c, round.c) share. */
#ifndef SPVCACHE_STORE_SHARED_H
#define SPVCACHE_STORE_SHARED_H

#include "store/batch.h"
#include "store/denial_folder.h"
#include "store/denials.h"
#include "store/losses.h"
#include "store/pending.h"
#include "store/snapshot.h"
#include "store/touches.h"

#include <pthread.h>

/* The writer stops waiting for more to come once there is this much to do. */
enum { WRITER_ENOUGH_PUTS = 1 << 20, WRITER_ENOUGH_TOUCHES = TOUCHES_MAX / 2 };

/* A flush, and perhaps one of the first three after it. It lives on the stack of the thread that
 * waits for it. */
typedef struct Command {
    bool clear;
    void (*task)(void *context);                /* leaves the database as it is */
    int (*change)(Batch *batch, void *context); /* removes entries of the owner */
    void *context;
    uint32_t owner;
    uint64_t removed;
    bool succeeded;
    bool done;
    STAILQ_ENTRY(Command) queue;
} Command;

struct Store {
    uint64_t optimizer_version;
    Database database; /* opened and closed only before the writer runs, or while `replacing` */
    pthread_t writer;
    DenialFolder denial_folder; /* these two are the writer's once it runs */
    int denials_error;          /* why they could not be loaded, or 0 */

    Put *begun; /* these three are the loop's own */
    Put *lent;
    struct iovec lent_part;

    /* The lock guards the rest, and each put's age and references. No commit runs under it. */
    pthread_mutex_t lock;
    pthread_cond_t work;     /* the writer waits for something to do */
    pthread_cond_t progress; /* anyone waits for a command, the snapshot, or a new file */
    Pending pending;
    Touches touches;
    uint64_t last_application_hit; /* by the database's clock */
    Touches doomed;                /* evicted, but still in the last commit */
    Losses losses;
    Denials denials;
    STAILQ_HEAD(CommandQueue, Command) commands;
    Snapshot snapshot;    /* lasts until the next commit */
    bool lending;         /* the loop may be reading the snapshot's pages; only it writes this */
    bool snapshot_wanted; /* the snapshot is out of date, and must end with the loan */
    bool replacing;       /* the loop waits; the file, snapshot and totals are the writer's */
    bool file_wanted;     /* the loop has found that there is no usable file */
    atomic_bool file_deleted; /* the loop has found it so, and reads it no more */
    bool closing;
    atomic_bool awaited; /* closing, or a command is queued; the writer reads it without the lock */
    StoreStats totals;   /* the fields that are not per owner */
};

/* With the lock held: records a loss that happens now. `full_until` is the use that was refused,
 * and counts only if that names a warm-up. */
void store_lose(Store *store, Loss loss);

/* Waits until the writer has done it. Returns `succeeded`. */
bool store_run_command(Store *store, Command *command);
/* Why nothing is being stored, for a command that failed. Takes the lock. */
void store_copy_problem(Store *store, char message[STORE_MESSAGE_SIZE]);

/* Records why nothing is being stored; 0 says that all is well. */
void writer_set_problem(Store *store, int error);
/* Opens the file, setting a damaged one aside. `message` gets any warning. */
void writer_open_file(Store *store, char message[STORE_MESSAGE_SIZE]);
int writer_start(Store *store);

#endif
