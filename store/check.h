/*
 * LMDB trusts its file, so damage can kill or hang whoever uses it. A mark in the folder tells that
 * a daemon did not end in order, and then a child process reads the whole file.
 */
#ifndef SPVCACHE_STORE_CHECK_H
#define SPVCACHE_STORE_CHECK_H

#include "store/folder.h"

typedef enum CheckUrgency {
    CHECK_NOT_NEEDED,
    CHECK_SOON,  /* the last daemon died, most likely of something else */
    CHECK_FIRST, /* so did the one before it, and the file has not been checked since */
} CheckUrgency;

CheckUrgency check_mark_in_use(const Folder *folder);
void check_mark_done(const Folder *folder);
void check_mark_closed(const Folder *folder);

/* Some damage shows only in a write, so after a death in one the file must also be rebuilt. */
void check_mark_writing(const Folder *folder, bool writing);
bool check_died_writing(const Folder *folder);

/* MDB_CORRUPTED if the file is damaged, ECHILD if that could not be found out, or else 0. It must
 * not be written meanwhile. */
int check_file(const Folder *folder, const char *name);

#endif
