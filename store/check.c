#include "store/check.h"

#include "base/child.h"
#include "store/database.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

/* The sanitizers end a process that crashes with status 1. */
enum { VERDICT_SOUND = 0, VERDICT_DAMAGED = 1, VERDICT_UNKNOWN = 2 };

/* A check that takes more processor time than this allows is in an endless loop. */
enum { LEAST_SECONDS = 3, BYTES_PER_SECOND = 8 << 20 };

/* Of the map, past the end of the file: a value that is too long must end here, not in other
 * memory. */
enum { GUARD_SIZE = 1 << 20 };

/* ---- In the child, which frees nothing ---- */

/* A search must find each entry that a walk does, and all of its value must be in the file. */
static int read_table(MDB_txn *txn, MDB_dbi table)
{
    MDB_cursor *cursor;
    MDB_val key;
    MDB_val value;
    int error = mdb_cursor_open(txn, table, &cursor);
    while (!error && !(error = mdb_cursor_get(cursor, &key, &value, MDB_NEXT))) {
        if (mdb_get(txn, table, &key, &value) != 0) {
            return MDB_CORRUPTED;
        }
        digest_checksum(value.mv_data, value.mv_size); /* only to read it */
    }
    return error_unless(MDB_NOTFOUND, error);
}

static int read_file(const DatabaseOptions *options)
{
    MDB_env *env;
    MDB_txn *txn;
    MDB_dbi names;
    MDB_cursor *cursor;
    MDB_val key;
    MDB_val value;
    int error = database_map(options, &env);
    error = error ? error : mdb_txn_begin(env, NULL, MDB_RDONLY, &txn);
    error = error ? error : mdb_dbi_open(txn, NULL, 0, &names);
    error = error ? error : mdb_cursor_open(txn, names, &cursor);
    while (!error && !(error = mdb_cursor_get(cursor, &key, &value, MDB_NEXT))) {
        char name[32];
        snprintf(name, sizeof name, "%.*s", (int)key.mv_size, (const char *)key.mv_data);
        MDB_dbi table;
        error = mdb_dbi_open(txn, name, 0, &table);
        error = error == MDB_NOTFOUND ? MDB_CORRUPTED : error ? error : read_table(txn, table);
    }
    return error_unless(MDB_NOTFOUND, error);
}

/* ---- In the parent ---- */

static int error_of(int exit_code)
{
    switch (exit_code) {
    case VERDICT_SOUND:
        return 0;
    case VERDICT_DAMAGED:
    case CHILD_SIGNALLED + SIGSEGV:
    case CHILD_SIGNALLED + SIGBUS:
    case CHILD_SIGNALLED + SIGFPE:
    case CHILD_SIGNALLED + SIGILL:
    case CHILD_SIGNALLED + SIGABRT:
    case CHILD_SIGNALLED + SIGXCPU:
        return MDB_CORRUPTED;
    default:
        return ECHILD;
    }
}

int check_file(const Folder *folder, const char *name)
{
    uint64_t size = folder_plausible_size(folder, name);
    if (size == 0) {
        return 0;
    }
    pid_t child = child_fork(&(ChildOptions){
        .errors = CHILD_NO_FILE,
        .channel = folder->fd,
        .close_other_files = true,
        .no_core_dump = true,
        .cpu_seconds = LEAST_SECONDS + (unsigned)(size / BYTES_PER_SECOND),
    });
    if (child == 0) {
        DatabaseOptions options = {.folder = folder_reopen(CHILD_CHANNEL_FD),
                                   .name = name,
                                   .flags = MDB_RDONLY,
                                   .max_size = size + GUARD_SIZE};
        close(CHILD_CHANNEL_FD); /* the lock must end with the daemon */
        int error = read_file(&options);
        _exit(!error ? VERDICT_SOUND : error_is_damage(error) ? VERDICT_DAMAGED : VERDICT_UNKNOWN);
    }
    int status = child_wait(child);
    return status < 0 ? ECHILD : error_of(child_exit_code(status));
}
