/* Reading a cache of format 1, so that it can be migrated. */
#ifndef SPVCACHE_STORE_FORMAT1_H
#define SPVCACHE_STORE_FORMAT1_H

#include "store/entries.h"
#include "store/folder.h"

typedef struct Format1 Format1;

/* All zero is the start. */
typedef struct Format1Position {
    uint8_t key[24];
} Format1Position;

/* Its bytes are good until the next call. */
typedef struct Format1Entry {
    StoreKey key; /* with the module and its hash */
    StoreResult result;
    uint64_t optimizer_version;
    uint64_t created;
    LastUse last_use;
} Format1Entry;

int format1_open(const Folder *folder, Format1 **file);
void format1_close(Format1 *file); /* takes NULL */

/* The next entry after `position` that is not damaged. ERROR_STOP at the end. */
int format1_next(Format1 *file, Format1Position *position, Format1Entry *entry);

/* The owner's entries and bytes. It may run beside format1_next. */
Account format1_account(const Format1 *file, OwnerKey owner);

#endif
