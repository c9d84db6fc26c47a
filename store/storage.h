/* Which file the store works on: opening it, setting it aside, and putting another in its place. */
#ifndef SPVCACHE_STORE_STORAGE_H
#define SPVCACHE_STORE_STORAGE_H

#include "store/array.h"
#include "store/state.h"

/* All are for the thread that has the turn to write. */

/*
 * Locks the folder and opens the file anew. Sets `open_error` and the statistics' `problem`.
 * `warning`, unless it is NULL, gets a message if a file was set aside.
 */
void storage_open(Store *store, char warning[STORE_MESSAGE_SIZE]);
void storage_close(Store *store);

/* Does the check that is due. */
void storage_check(Store *store);

/* These two start afresh with an empty file. */
void storage_set_aside(Store *store);
int storage_discard(Store *store);

/* Replaces the file by a compact copy without damaged entries, and without those in the sorted
 * array of EntryKey. */
int storage_rebuild(Store *store, const Array *unwanted);

/* Closes and deletes the file of format 1. */
int storage_remove_old_file(Store *store);

/* Records why nothing is being stored. */
void storage_set_problem(Store *store, int error);
void storage_describe(const Store *store, int error, char message[STORE_MESSAGE_SIZE]);

#endif
