/* The cache folder: making it private, locking it, and the names that the file goes by in it. */
#include "store/database_folder.h"

#include "store/denial_files.h"
#include "store/guard.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define FILE_NAME "cache.mdb"
#define READERS_NAME FILE_NAME "-lock" /* LMDB's own */
#define COPY_NAME FILE_NAME ".new"
#define DAMAGED_NAME FILE_NAME ".damaged"
#define CRASHED_NAME FILE_NAME ".crashed"

enum { READERS_SIZE = 8192 }; /* what LMDB needs for its 126 readers */

static int make_folders(const char *directory)
{
    char path[PATH_MAX + 1];
    snprintf(path, sizeof path, "%s/", directory);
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

int database_open_private(const char *directory, int *opened)
{
    int mkdir_error = make_folders(directory);
    int folder = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) {
        return mkdir_error ? mkdir_error : errno;
    }
    int error = make_private(folder);
    if (error) {
        close(folder);
        return error;
    }
    *opened = folder;
    return 0;
}

int database_lock(Database *database, const StoreConfig *config)
{
    database->folder = -1;
    database->config = *config;
    database->max_size = config->max_size;
    database->optimizer_version = config->optimizer_version;
    return database_relock(database);
}

int database_relock(Database *database)
{
    if (database->folder >= 0 && !database_folder_is_gone(database)) {
        return 0;
    }
    database_unlock(database);
    const char *directory = database->config.directory;
    if (snprintf(database->path, PATH_MAX, "%s/" FILE_NAME, directory) >= PATH_MAX || !*directory) {
        return ENAMETOOLONG;
    }
    int error = database_open_private(directory, &database->folder);
    error = error ? error : errno_of(flock(database->folder, LOCK_EX | LOCK_NB));
    if (error) {
        database_unlock(database);
        return error == EWOULDBLOCK ? DATABASE_IN_USE : error;
    }
    unlinkat(database->folder, COPY_NAME, 0); /* left by a crash, if it is there */
    return 0;
}

void database_unlock(Database *database)
{
    if (database->folder >= 0) {
        close(database->folder);
    }
    database->folder = -1;
}

int database_reopen_folder(const Database *database)
{
    return openat(database->folder, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

uint64_t database_file_size(const Database *database)
{
    struct stat status;
    return fstatat(database->folder, FILE_NAME, &status, 0) == 0 ? (uint64_t)status.st_size : 0;
}

/* LMDB opens by path, and a folder that has taken this one's name may be another daemon's. */
bool database_folder_is_gone(const Database *database)
{
    struct stat named;
    struct stat locked;
    if (stat(database->config.directory, &named) < 0) {
        return errno == ENOENT || errno == ENOTDIR;
    }
    return fstat(database->folder, &locked) == 0 &&
           (named.st_dev != locked.st_dev || named.st_ino != locked.st_ino);
}

bool database_deleted(const Database *database)
{
    struct stat status;
    return (fstat(database->file, &status) == 0 && status.st_nlink == 0) ||
           database_folder_is_gone(database);
}

/* The folder's lock says that nobody uses the reader table, so a damaged one need not stay. LMDB
 * would make it sparse, and on a full disk its first store there would raise SIGBUS. */
int database_renew_reader_table(const Database *database)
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

bool database_unmark_crashed(const Database *database)
{
    return renameat(database->folder, CRASHED_NAME, database->folder, FILE_NAME) == 0;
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
