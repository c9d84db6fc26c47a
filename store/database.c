/* The cache folder and the LMDB file in it: locking, checking, replacing and compacting. */
#include "store/database.h"

#include "store/denial_files.h"
#include "store/guard.h"
#include "store/pages.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define FILE_NAME "cache.mdb"
#define READERS_NAME FILE_NAME "-lock" /* LMDB's own */
#define COPY_NAME FILE_NAME ".new"
#define DAMAGED_NAME FILE_NAME ".damaged"
#define CRASHED_NAME FILE_NAME ".crashed"

enum { READERS_SIZE = 8192 }; /* what LMDB needs for its 126 readers */

static const char *const table_names[TABLE_COUNT] = {
    [TABLE_META] = "meta",       [TABLE_HASHES] = "hashes", [TABLE_ORIGINALS] = "originals",
    [TABLE_RESULTS] = "results", [TABLE_CHUNKS] = "chunks", [TABLE_LOOSE] = "loose",
    [TABLE_USES] = "uses",       [TABLE_AGES] = "ages",     [TABLE_OWNERS] = "owners",
};

static int errno_of(int status)
{
    return status < 0 ? errno : 0;
}

static int make_parents(char *path)
{
    int error = 0;
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path, 0700) < 0 && errno != EEXIST && !error) {
            error = errno;
        }
        *slash = '/';
    }
    return error;
}

/* Takes the permissions `unwanted` from an entry of the folder, if it exists and is this user's. */
static int restrict_entry(int folder, const char *name, mode_t unwanted)
{
    struct stat link;
    struct stat target;
    if (fstatat(folder, name, &link, AT_SYMLINK_NOFOLLOW) < 0) {
        return errno == ENOENT ? 0 : errno;
    }
    if (link.st_uid != geteuid()) {
        return DATABASE_NOT_PRIVATE;
    }
    if (fstatat(folder, name, &target, 0) < 0) {
        return errno == ENOENT ? 0 : errno;
    }
    /* A sticky folder, such as /tmp, is shared on purpose. */
    if (target.st_uid != geteuid() || (target.st_mode & S_ISVTX)) {
        return DATABASE_NOT_PRIVATE;
    }
    mode_t mode = target.st_mode & ALLPERMS;
    return mode & unwanted ? errno_of(fchmodat(folder, name, mode & ~unwanted, 0)) : 0;
}

/*
 * Whoever can write here decides what runs on this user's GPU. The folder itself stays readable if
 * it was, since it may hold more than the cache.
 */
static int make_private(int folder)
{
    static const char *const names[] = {FILE_NAME, DAMAGED_NAME, DENIAL_FOLDER, "warm"};
    int error = restrict_entry(folder, ".", S_IWGRP | S_IWOTH);
    for (size_t i = 0; i < sizeof names / sizeof *names && !error; i++) {
        error = restrict_entry(folder, names[i], S_IRWXG | S_IRWXO);
    }
    return error;
}

int database_lock(Database *database, const StoreConfig *config)
{
    database->folder = -1;
    database->max_size = config->max_size;
    database->optimizer_version = config->optimizer_version;
    int length =
        snprintf(database->path, sizeof database->path, "%s/" FILE_NAME, config->directory);
    if (length < 0 || (size_t)length >= sizeof database->path) {
        return ENAMETOOLONG;
    }
    database->directory_length = strlen(config->directory);
    return database_relock(database);
}

static void name_folder(const Database *database, char directory[PATH_MAX])
{
    snprintf(directory, PATH_MAX, "%.*s", (int)database->directory_length, database->path);
}

int database_relock(Database *database)
{
    if (database->directory_length == 0 || database->folder >= 0) {
        return database->folder >= 0 ? 0 : ENAMETOOLONG;
    }
    int mkdir_error = make_parents(database->path);
    char directory[PATH_MAX];
    name_folder(database, directory);
    int folder = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) {
        return mkdir_error ? mkdir_error : errno;
    }
    int error = make_private(folder);
    error = error ? error : errno_of(flock(folder, LOCK_EX | LOCK_NB));
    if (error) {
        close(folder);
        return error == EWOULDBLOCK ? DATABASE_IN_USE : error;
    }
    database->folder = folder;
    unlinkat(database->folder, COPY_NAME, 0); /* left by a crash, if it is there */
    return 0;
}

void database_unlock(Database *database)
{
    if (database->folder >= 0) {
        close(database->folder);
    }
}

uint64_t database_file_size(const Database *database)
{
    struct stat status;
    return fstatat(database->folder, FILE_NAME, &status, 0) == 0 ? (uint64_t)status.st_size : 0;
}

/* LMDB opens by path, and a folder that has taken this one's name may be another daemon's. */
static bool folder_is_gone(const Database *database)
{
    char directory[PATH_MAX];
    name_folder(database, directory);
    struct stat named;
    struct stat locked;
    if (stat(directory, &named) < 0) {
        return errno == ENOENT || errno == ENOTDIR;
    }
    return fstat(database->folder, &locked) == 0 &&
           (named.st_dev != locked.st_dev || named.st_ino != locked.st_ino);
}

bool database_deleted(const Database *database)
{
    struct stat status;
    return (fstat(database->file, &status) == 0 && status.st_nlink == 0) ||
           folder_is_gone(database);
}

/* The folder's lock says that nobody uses the reader table, so a damaged one need not stay. LMDB
 * would make it sparse, and on a full disk its first store there would raise SIGBUS. */
static int renew_reader_table(const Database *database)
{
    unlinkat(database->folder, READERS_NAME, 0);
    int file = openat(database->folder, READERS_NAME, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (file < 0) {
        return errno;
    }
    int error = posix_fallocate(file, 0, READERS_SIZE);
    close(file);
    return error;
}

static int map_file(Database *database)
{
    /* Eviction keeps the file to the cap. The map is wider, because deleting also takes pages. */
    uint64_t size = database_file_size(database);
    size = size > database->max_size ? size : database->max_size;
    if (size > SIZE_MAX / 2) {
        return ENOMEM;
    }
    database->map_size = (size + size / 4 + (64 << 20)) & ~(size_t)0xfffff;

    MDB_stat stat;
    int error = renew_reader_table(database);
    error = error ? error : mdb_env_create(&database->env);
    error = error ? error : mdb_env_set_maxdbs(database->env, TABLE_COUNT);
    error = error ? error : mdb_env_set_mapsize(database->env, database->map_size);
    error = error ? error
                  : mdb_env_open(database->env, database->path,
                                 MDB_NOSUBDIR | MDB_NOTLS | MDB_NOMETASYNC, 0600);
    error = error ? error : mdb_env_get_fd(database->env, &database->file);
    error = error ? error : errno_of(fcntl(database->file, F_SETFD, FD_CLOEXEC));
    error = error ? error : mdb_env_stat(database->env, &stat);
    if (error) {
        return database_error_is_damage(error) ? error : pages_explain_refusal(database, error);
    }
    database->page_size = stat.ms_psize;
    return pages_check_length(database);
}

static int open_tables(Tables *tables, unsigned flags)
{
    int error = 0;
    for (int table = 0; table < TABLE_COUNT && !error; table++) {
        error = mdb_dbi_open(tables->txn, table_names[table], flags, &tables->handles[table]);
    }
    return error;
}

static int create_tables(Tables *tables)
{
    uint32_t version = FORMAT_VERSION;
    int error = open_tables(tables, MDB_CREATE);
    return error ? error
                 : table_put(tables, TABLE_META, FORMAT_NAME(FORMAT_VERSION_KEY),
                             FORMAT_VAL(version));
}

static uint64_t wall_time(void)
{
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

/*
 * While the time is behind the clock, ticks only count up, and a killed daemon has given tickets
 * past the stored value. Leap over those: by a second, and by an amount that differs for each
 * start, since that daemon may have leapt from the same value.
 */
static void resume_clock(Database *database, uint64_t stored)
{
    uint64_t now = wall_time();
    if (stored > database->clock) {
        database->clock = stored < now ? stored : stored + 1000000000 + now % (UINT64_C(1) << 35);
    }
}

static int check_tables(Database *database, Tables *tables)
{
    int error = mdb_dbi_open(tables->txn, table_names[TABLE_META], 0, &tables->handles[TABLE_META]);
    if (error) {
        return error == ENOMEM ? error : DATABASE_FOREIGN;
    }
    uint32_t version = 0;
    error =
        table_get(tables, TABLE_META, FORMAT_NAME(FORMAT_VERSION_KEY), FORMAT_VAL(version), NULL);
    if (!error && version > FORMAT_VERSION) {
        return DATABASE_NEWER;
    }
    uint64_t clock = 0;
    error = error ? error : open_tables(tables, 0);
    error = error ? error : pages_check_counts(database, tables);
    error = error ? error
                  : table_get(tables, TABLE_META, FORMAT_NAME(FORMAT_CLOCK_KEY), FORMAT_VAL(clock),
                              NULL);
    resume_clock(database, clock);
    CurrentRecord current;
    database->outdated = !error && (table_get(tables, TABLE_META, FORMAT_NAME(FORMAT_CURRENT_KEY),
                                              FORMAT_VAL(current), NULL) ||
                                    current.optimizer_version != database->optimizer_version ||
                                    current.clock != clock);
    return error;
}

static int prepare_tables(Database *database)
{
    Tables *tables = &database->tables;
    MDB_stat stat;
    int error = mdb_env_stat(database->env, &stat);
    bool is_new = !error && stat.ms_entries == 0;
    error =
        error ? error : mdb_txn_begin(database->env, NULL, is_new ? 0 : MDB_RDONLY, &tables->txn);
    if (error) {
        return error;
    }
    error = is_new ? create_tables(tables) : check_tables(database, tables);
    if (error) {
        mdb_txn_abort(tables->txn);
    } else {
        error = is_new ? database_commit(database, tables) : mdb_txn_commit(tables->txn);
    }
    tables->txn = NULL;
    return error;
}

int database_open(Database *database)
{
    if (folder_is_gone(database)) {
        return DATABASE_DELETED;
    }
    if (renameat(database->folder, CRASHED_NAME, database->folder, FILE_NAME) == 0) {
        database->after_crash = true;
        return DATABASE_CRASHED;
    }
    guard_cover(database);
    database->synced = false;
    database->outdated = false;
    int error = map_file(database);
    error = error ? error : prepare_tables(database);
    if (error) {
        database_close(database);
    }
    database->after_crash = false;
    return error;
}

void database_close(Database *database)
{
    if (database->env) {
        mdb_env_close(database->env);
        database->env = NULL;
    }
    guard_cover(NULL);
}

int database_commit(Database *database, Tables *tables)
{
    database->synced = false;
    uint64_t clock = database->clock;
    int error = table_put(tables, TABLE_META, FORMAT_NAME(FORMAT_CLOCK_KEY), FORMAT_VAL(clock));
    if (!error && !database->outdated) {
        CurrentRecord current = {database->optimizer_version, clock};
        error = table_put(tables, TABLE_META, FORMAT_NAME(FORMAT_CURRENT_KEY), FORMAT_VAL(current));
    }
    if (error) {
        mdb_txn_abort(tables->txn);
    } else {
        error = mdb_txn_commit(tables->txn);
    }
    tables->txn = NULL;
    struct stat status;
    if (error || fstat(database->file, &status) < 0) {
        return error;
    }
    if ((uint64_t)status.st_size > database->map_size) {
        return MDB_CORRUPTED; /* a page was written under a damaged number */
    }
    /* LMDB does not write pages that one transaction both took and freed. If they were the last,
     * a sound file would look cut short. */
    if ((uint64_t)status.st_size < pages_expected_size(database)) {
        error = errno_of(ftruncate(database->file, (off_t)pages_expected_size(database)));
    }
    return error;
}

int database_sync(Database *database)
{
    int error = database->synced ? 0 : mdb_env_sync(database->env, 1);
    database->synced = !error;
    return error;
}

int database_set_aside(const Database *database)
{
    return errno_of(renameat(database->folder, FILE_NAME, database->folder, DAMAGED_NAME));
}

bool database_mark_crashed(const Database *database)
{
    if (renameat(database->folder, FILE_NAME, database->folder, CRASHED_NAME) == 0) {
        return !database->after_crash;
    }
    /* In a folder that cannot be changed, emptying the file still spares the next daemon. */
    close(openat(database->folder, FILE_NAME, O_WRONLY | O_TRUNC | O_CLOEXEC));
    return false;
}

int database_discard(const Database *database)
{
    unlinkat(database->folder, DAMAGED_NAME, 0);
    return errno_of(unlinkat(database->folder, FILE_NAME, 0));
}

int database_adopt_copy(const Database *database)
{
    return errno_of(renameat(database->folder, COPY_NAME, database->folder, FILE_NAME));
}

int database_copy(const Database *database)
{
    int copy = openat(database->folder, COPY_NAME, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (copy < 0) {
        return errno;
    }
    guard_set(GUARD_COPYING);
    int error = mdb_env_copyfd2(database->env, copy, MDB_CP_COMPACT);
    guard_set(GUARD_INSIDE);
    error = error ? error : errno_of(fdatasync(copy));
    close(copy);
    if (error) {
        unlinkat(database->folder, COPY_NAME, 0);
    }
    return error;
}

uint64_t database_tick(Database *database)
{
    uint64_t now = wall_time();
    uint64_t last = database->clock;
    uint64_t next;
    do {
        next = now > last ? now : last + 1;
    } while (!atomic_compare_exchange_weak(&database->clock, &last, next));
    return next;
}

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

void database_describe_file(const Database *database, const char *name, int error,
                            char message[STORE_MESSAGE_SIZE])
{
    /* A long folder is cut, so that the cause fits in an error frame. */
    size_t length = strlen(database->path) - strlen(FILE_NAME);
    snprintf(message, STORE_MESSAGE_SIZE, "%.*s%s: %s", length < 180 ? (int)length : 180,
             database->path, name, error_text(error));
}
