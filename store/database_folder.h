/* What the store's other files need of the folder. The rest of database_folder.c is declared in
 * database.h. */
#ifndef SPVCACHE_STORE_DATABASE_FOLDER_H
#define SPVCACHE_STORE_DATABASE_FOLDER_H

#include "store/database.h"

#include <errno.h>

static inline int errno_of(int status)
{
    return status < 0 ? errno : 0;
}

/* Makes a folder if it is missing, and takes from other users their rights in it. */
int database_open_private(const char *directory, int *opened);
/* True if its name leads nowhere now, or to another folder. */
bool database_folder_is_gone(const Database *database);
int database_renew_reader_table(const Database *database);
/* Undoes database_mark_crashed. False if no file was marked. */
bool database_unmark_crashed(const Database *database);

#endif
