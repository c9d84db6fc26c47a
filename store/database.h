/* The cache folder and the LMDB file in it: locking, checking, replacing and compacting. */
#ifndef SPVCACHE_STORE_DATABASE_H
#define SPVCACHE_STORE_DATABASE_H

#include "store/table.h"

#include <limits.h>
#include <stdatomic.h>

/* Errors of our own, in a range that neither errno nor LMDB uses. */
typedef enum DatabaseError {
    DATABASE_IN_USE = -1,
    DATABASE_NEWER = -2,
    DATABASE_FOREIGN = -3,
    DATABASE_SHORT = -4,
    DATABASE_DELETED = -5,
    DATABASE_EMPTY = -6,
    DATABASE_FULL = -7,
    DATABASE_NOT_PRIVATE = -8,
    DATABASE_CRASHED = -9,
} DatabaseError;

typedef struct Database {
    char path[PATH_MAX]; /* of the file */
    int folder;          /* locked while open */
    StoreConfig config;
    uint64_t max_size; /* the cap in force */
    _Atomic uint64_t clock;
    uint64_t optimizer_version;
    _Atomic bool outdated; /* entries of another optimizer may be waiting to be redone */

    MDB_env *env; /* NULL while there is no usable file */
    int file;
    bool synced;      /* since the last commit */
    bool after_crash; /* a marked file was found, and no other has been opened yet */
    size_t map_size;
    size_t page_size;
    Tables tables; /* the handles, with no transaction */
} Database;

/* Makes the folder and locks it. Call database_unlock whatever this returns. */
int database_lock(Database *database, const StoreConfig *config);
/* Does that again, unless the folder of that name is the one that is locked. */
int database_relock(Database *database);
void database_unlock(Database *database);
/* A descriptor of the locked folder that does not share its lock, or -1. */
int database_reopen_folder(const Database *database);

/* Opens the file or makes a new one. No transaction may be live when it is closed. */
int database_open(Database *database);
void database_close(Database *database);

/* What can become of a closed file. */
int database_set_aside(const Database *database);
int database_discard(const Database *database);
int database_adopt_copy(const Database *database);

/* Has the next database_open refuse the file. Safe in a signal handler. False unless that open is
 * sure to go differently. */
bool database_mark_crashed(const Database *database);

/* Writes a compacted copy of the open file, for database_adopt_copy. */
int database_copy(const Database *database);

int database_commit(Database *database, Tables *tables);
/* Makes the last commit, too, safe from a power cut. */
int database_sync(Database *database);
uint64_t database_file_size(const Database *database);
bool database_deleted(const Database *database);

/* The time in nanoseconds, but later than any value before it, in this process or in the file.
 * It serves for tickets, blob ids, stamps and generations, so none of them comes twice. */
uint64_t database_tick(Database *database);

bool database_error_is_damage(int error);
void database_describe(const Database *database, int error, const char *consequence,
                       char message[STORE_MESSAGE_SIZE]);
/* For an errno met on another file. */
void database_describe_file(const char *folder, const char *name, int error,
                            char message[STORE_MESSAGE_SIZE]);

#endif
