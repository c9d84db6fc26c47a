/* The writer's work on the file. Each call is made on its thread, without the lock. */
#ifndef SPVCACHE_STORE_ROUND_H
#define SPVCACHE_STORE_ROUND_H

#include "store/shared.h"

/* What the writer took on in one go: the oldest puts, then at most one command. */
typedef struct Round {
    Store *store;
    Batch batch;
    Put *first;
    size_t put_count;
    bool save_touches;
    Command *command;

    size_t stored;    /* puts written so far */
    size_t committed; /* those of them that have reached the file */
} Round;

/* The checks that would have held up the start, and the shrinking to a lowered cap. */
void round_settle_file(Store *store);

/* What kept the file from being opened, or the denials from being read, may have passed. */
void round_catch_up(Store *store);

/* Shrinks the file if a quarter of it is unused. */
void round_compact_if_sparse(Store *store);

/* False if the puts and touches did not all reach the file. */
bool round_write(Round *round);

/* `written` is what round_write gave. */
void round_run_command(Round *round, bool written);

#endif
