#include "store/errors.h"

#include <stdio.h>

bool error_is_damage(int error)
{
    switch (error) {
    case ERROR_FOREIGN:
    case ERROR_SHORT:
    case MDB_INVALID:
    case MDB_VERSION_MISMATCH:
    case MDB_CORRUPTED:
    case MDB_PAGE_NOTFOUND:
    case MDB_INCOMPATIBLE:
    case MDB_CURSOR_FULL:
    case MDB_PAGE_FULL:
    case MDB_MAP_RESIZED:
    case MDB_KEYEXIST:
    case MDB_BAD_TXN:
    case MDB_BAD_VALSIZE:
    case MDB_BAD_DBI:
#ifdef MDB_PROBLEM
    case MDB_PROBLEM:
#endif
    case MDB_NOTFOUND: /* where a key may be absent, this is not passed on */
        return true;
    default:
        return false;
    }
}

static const char *error_text(int error)
{
    switch (error) {
    case ERROR_IN_USE:
        return "in use by another daemon";
    case ERROR_NOT_PRIVATE:
        return "its folder is shared, or the folder or something in it belongs to another user";
    case ERROR_READ_ONLY:
        return "read-only";
    case ERROR_NO_STATE_FOLDER:
        return "there is no state folder for denials; set XDG_STATE_HOME or HOME";
    case ERROR_FIXED_DENIAL:
        return "that denial came with the cache, which is read-only";
    case ERROR_OLDER_FORMAT:
        return "in an older format and read-only, so it serves nothing until it is writable";
    case ERROR_NEWER_FORMAT:
        return "written in a newer format";
    case MDB_VERSION_MISMATCH:
        return "damaged, or written by another version of LMDB";
    case ERROR_FOREIGN:
    case MDB_INVALID:
        return "not a spvcache file";
    case ERROR_SHORT:
        return "cut short";
    default:
        return error_is_damage(error) ? "damaged" : mdb_strerror(error);
    }
}

void error_describe(int error, const char *folder, const char *name, const char *consequence,
                    char message[STORE_MESSAGE_SIZE])
{
    /* A long folder is cut, so that the cause fits in an error frame. */
    snprintf(message, STORE_MESSAGE_SIZE, "%.180s/%s: %s%s", folder, name, error_text(error),
             consequence);
}
