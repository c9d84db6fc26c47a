#include "store/folder.h"

#include "base/file.h"

#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* In a user namespace root has another number, but still owns `/`. */
static bool is_trusted_user(uid_t user)
{
    struct stat root;
    return user == geteuid() || user == 0 || (stat("/", &root) == 0 && user == root.st_uid);
}

/* Takes the permissions `unwanted` from an entry of the folder, if it exists and is this user's. */
static int restrict_entry(int folder, const char *name, mode_t unwanted)
{
    struct stat link;
    struct stat target;
    if (fstatat(folder, name, &link, AT_SYMLINK_NOFOLLOW) < 0) {
        return error_unless(ENOENT, errno);
    }
    if (link.st_uid != geteuid()) {
        return ERROR_NOT_PRIVATE;
    }
    if (fstatat(folder, name, &target, 0) < 0) {
        return error_unless(ENOENT, errno);
    }
    /* A sticky folder, such as /tmp, is shared on purpose. */
    if (target.st_uid != geteuid() || (target.st_mode & S_ISVTX)) {
        return ERROR_NOT_PRIVATE;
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
    static const char *const names[] = {CACHE_FILE, DAMAGED_FILE, FORMAT1_FILE, DENIED_FOLDER,
                                        "warm"};
    int error = restrict_entry(folder, ".", S_IWGRP | S_IWOTH);
    for (size_t i = 0; i < sizeof names / sizeof *names && !error; i++) {
        error = restrict_entry(folder, names[i], S_IRWXG | S_IRWXO);
    }
    return error;
}

static int make_and_open(const char *path, int *fd)
{
    int error = file_make_folders(path, 0700);
    *fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return *fd >= 0 ? 0 : error ? error : errno;
}

int folder_open_private(const char *path, int *fd)
{
    Folder folder = {0};
    int error = make_and_open(path, &folder.fd);
    error = error ? error : make_private(folder.fd);
    if (error) {
        folder_close(&folder);
    }
    *fd = folder.fd;
    return error;
}

static bool refuses_writes(int folder, const char *name)
{
    return faccessat(folder, name, W_OK, AT_EACCESS) < 0 &&
           (errno == EACCES || errno == EROFS || errno == EPERM);
}

/* A read-only cache may be root's, but nobody else may be able to change it. */
static int trust_read_only(Folder *folder)
{
    struct stat itself;
    struct stat file;
    struct statvfs mount;
    if (fstat(folder->fd, &itself) < 0 || fstatat(folder->fd, CACHE_FILE, &file, 0) < 0 ||
        fstatvfs(folder->fd, &mount) < 0) {
        return errno;
    }
    folder->is_shared = file.st_uid != geteuid();
    bool open_to_others =
        ((itself.st_mode | file.st_mode) & (S_IWGRP | S_IWOTH)) && !(mount.f_flag & ST_RDONLY);
    bool trusted = is_trusted_user(itself.st_uid) && is_trusted_user(file.st_uid);
    return trusted && !open_to_others ? 0 : ERROR_NOT_PRIVATE;
}

static int choose_access(Folder *folder)
{
    folder->read_only = refuses_writes(folder->fd, ".") && folder_has(folder, CACHE_FILE);
    int error = folder->read_only ? 0 : make_private(folder->fd);
    folder->read_only |= refuses_writes(folder->fd, CACHE_FILE);
    return error || !folder->read_only ? error : trust_read_only(folder);
}

int folder_lock(const char *path, Folder *folder)
{
    *folder = (Folder){0};
    int error = make_and_open(path, &folder->fd);
    error = error ? error : choose_access(folder);
    if (!error && flock(folder->fd, LOCK_NB | (folder->read_only ? LOCK_SH : LOCK_EX)) < 0) {
        error = errno == EWOULDBLOCK ? ERROR_IN_USE : errno;
    }
    if (error) {
        folder_close(folder);
    }
    return error;
}

void folder_close(Folder *folder)
{
    if (folder->fd >= 0) {
        close(folder->fd);
    }
    *folder = (Folder){.fd = -1};
}

int folder_reopen(int fd)
{
    return openat(fd, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

bool folder_is_gone(const Folder *folder, const char *path)
{
    struct stat named;
    struct stat locked;
    if (stat(path, &named) < 0) {
        return errno == ENOENT || errno == ENOTDIR;
    }
    return fstat(folder->fd, &locked) == 0 && !is_same_file(&named, &locked);
}

int folder_compare(int fd, int other, bool *same)
{
    struct stat a;
    struct stat b;
    if (fstat(fd, &a) < 0 || fstat(other, &b) < 0) {
        return errno;
    }
    *same = is_same_file(&a, &b);
    return 0;
}

bool folder_has(const Folder *folder, const char *name)
{
    return faccessat(folder->fd, name, F_OK, 0) == 0;
}

uint64_t folder_file_size(const Folder *folder, const char *name)
{
    struct stat status;
    return fstatat(folder->fd, name, &status, 0) == 0 ? (uint64_t)status.st_size : 0;
}

uint64_t folder_plausible_size(const Folder *folder, const char *name)
{
    enum { MOST_COMPRESSION = 64 }; /* by the file system */
    struct stat status;
    if (fstatat(folder->fd, name, &status, 0) < 0) {
        return 0;
    }
    uint64_t most = (uint64_t)status.st_blocks * S_BLKSIZE * MOST_COMPRESSION;
    return status.st_blocks > 0 && (uint64_t)status.st_size > most ? most
                                                                   : (uint64_t)status.st_size;
}

void folder_mark(const Folder *folder, const char *name)
{
    int mark = openat(folder->fd, name, O_RDONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (mark >= 0) {
        close(mark);
    }
}

int folder_rename(const Folder *folder, const char *from, const char *to)
{
    return errno_of(renameat(folder->fd, from, folder->fd, to));
}

int folder_remove(const Folder *folder, const char *name)
{
    return error_unless(ENOENT, errno_of(unlinkat(folder->fd, name, 0)));
}
