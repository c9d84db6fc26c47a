/* LMDB trusts its file, so damage can kill or hang whoever uses it. A child process finds out. */
#ifndef SPVCACHE_STORE_CHECK_H
#define SPVCACHE_STORE_CHECK_H

#include "store/folder.h"

/* MDB_CORRUPTED if the file is damaged, ECHILD if that could not be found out, or else 0. It must
 * not be written meanwhile. */
int check_file(const Folder *folder, const char *name);

#endif
