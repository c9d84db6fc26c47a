/* An int that the store's inner calls return is 0, an errno value, one of LMDB's or one of these.
 */
#ifndef SPVCACHE_STORE_ERRORS_H
#define SPVCACHE_STORE_ERRORS_H

#include "store/store.h"

#include <errno.h>
#include <lmdb.h>

enum {
    ERROR_IN_USE = -100,
    ERROR_NOT_PRIVATE,
    ERROR_READ_ONLY,
    ERROR_NO_STATE_FOLDER,
    ERROR_FIXED_DENIAL,
    ERROR_OLDER_FORMAT,
    ERROR_NEWER_FORMAT,
    ERROR_FOREIGN,
    ERROR_SHORT,
    ERROR_BAD_RECORD, /* one record is damaged or gone; the file may be sound */
    ERROR_NO_ROOM,    /* nothing more may be evicted */
    ERROR_STOP,       /* a visitor has seen enough */
};

/* Of a system call that returns -1 on failure. */
static inline int errno_of(int result)
{
    return result < 0 ? errno : 0;
}

static inline int error_unless(int harmless, int error)
{
    return error == harmless ? 0 : error;
}

/* Whether the file as a whole cannot be trusted. */
bool error_is_damage(int error);

/* "FOLDER/NAME: CAUSE" and then `consequence`. */
void error_describe(int error, const char *folder, const char *name, const char *consequence,
                    char message[STORE_MESSAGE_SIZE]);

#endif
