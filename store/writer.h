/*
 * One thread at a time has the turn to write: the store's own, when puts and hits are due, or one
 * that has made a call which waits for the disk.
 */
#ifndef SPVCACHE_STORE_WRITER_H
#define SPVCACHE_STORE_WRITER_H

#include "store/steps.h"

int writer_start(Store *store);
/* Commits all that waits. */
void writer_stop(Store *store);

void writer_take_turn(Store *store);
void writer_end_turn(Store *store);

/* The rest need the turn. */

/* Makes sure of the file, and commits the puts and hits so far. */
int writer_catch_up(Store *store);

/* The same, and finishes a migration. */
int writer_settle(Store *store);

/* If the file is damaged or has no run of free pages, replaces it and tries the step again. */
int writer_attempt(Store *store, Step *step, void *context);

#endif
