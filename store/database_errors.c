/* Which errors mean a damaged file, and how each is told to the user. */
#include "store/database.h"

#include <stdio.h>

bool database_error_is_damage(int error)
{
    switch (error) {
    case DATABASE_FOREIGN:
    case DATABASE_SHORT:
    case DATABASE_CRASHED:
    case MDB_INVALID:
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
    case MDB_NOTFOUND: /* where a key may be absent, this is not passed on */
        return true;
    default:
        return false;
    }
}

static const char *error_text(int error)
{
    switch (error) {
    case DATABASE_IN_USE:
        return "in use by another daemon";
    case DATABASE_NEWER:
    case MDB_VERSION_MISMATCH:
        return "written in a newer format";
    case DATABASE_FOREIGN:
    case MDB_INVALID:
        return "not a spvcache file";
    case DATABASE_NOT_PRIVATE:
        return "its folder is shared, or the folder or something in it belongs to another user";
    case DATABASE_SHORT:
        return "cut short";
    case DATABASE_CRASHED:
        return "damaged so that it stopped the daemon";
    case DATABASE_DELETED:
        return "deleted while in use, or its folder was moved";
    default:
        return database_error_is_damage(error) ? "damaged" : mdb_strerror(error);
    }
}

void database_describe(const Database *database, int error, const char *consequence,
                       char message[STORE_MESSAGE_SIZE])
{
    snprintf(message, STORE_MESSAGE_SIZE, "%.300s: %s%s%s", database->path, error_text(error),
             *consequence ? "; " : "", consequence);
}

void database_describe_file(const char *folder, const char *name, int error,
                            char message[STORE_MESSAGE_SIZE])
{
    /* A long folder is cut, so that the cause fits in an error frame. */
    snprintf(message, STORE_MESSAGE_SIZE, "%.180s/%s: %s", folder, name, error_text(error));
}
