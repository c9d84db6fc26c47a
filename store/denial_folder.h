/* Where the denials are: in the state folder, which outlasts the cache folder. That has a link to
 * them, so that they follow a cache which is moved or copied. */
#ifndef SPVCACHE_STORE_DENIAL_FOLDER_H
#define SPVCACHE_STORE_DENIAL_FOLDER_H

#include "store/database.h"

typedef struct DenialFolder {
    int parent;       /* for the calls of denial_files.h; -1 if no folder can be used */
    const char *path; /* of the state folder if that is `parent`; NULL for the cache folder */
} DenialFolder;

/*
 * Opens the state folder, making it if there are denials or `will_write`, and brings over those
 * that the cache folder has. If that fails, they stay in the cache folder, which is used instead.
 * True if it found any to bring over. `folder` is open already, or has a parent of -1.
 */
bool denial_folder_open(DenialFolder *folder, const Database *database, bool will_write);
void denial_folder_close(DenialFolder *folder);

void denial_folder_describe(const DenialFolder *folder, const Database *database, int error,
                            char message[STORE_MESSAGE_SIZE]);

#endif
