/*
 * Making folders and replacing files. Each int is 0 or an errno value. Nothing here allocates,
 * prints or keeps state, so any thread of any program may call it.
 */
#ifndef SPVCACHE_BASE_FILE_H
#define SPVCACHE_BASE_FILE_H

#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/uio.h>

/* How the name of a file starts until it is complete. */
#define FILE_DRAFT_PREFIX ".spvcache-"

/* Like `mkdir -p`. Every folder that it makes gets `mode`, less the umask. */
int file_make_folders(const char *path, mode_t mode);

/* The same for the folder that is to hold the file at `path`. */
int file_make_parents(const char *path, mode_t mode);

/* Goes on after a short write or a signal. */
int file_write(int fd, const void *bytes, size_t size);
int file_write_parts(int fd, const struct iovec *parts, size_t count);

enum {
    /* The contents reach the disk before the file takes its name. */
    FILE_SYNC = 1,
    /* Nobody else writes to the folder, so the draft reuses the name of one that a crash left. */
    FILE_ONLY_WRITER = 2,
};

/* A new file beside the one that it is to replace. */
typedef struct FileDraft {
    int fd;
    int folder;
    int flags;
    const char *target;
    char path[PATH_MAX];
} FileDraft;

/*
 * `path` is relative to the open `folder` or to AT_FDCWD, and must outlive the draft. After a
 * success, write to draft->fd and call file_draft_close.
 */
int file_draft_open(FileDraft *draft, int folder, const char *path, mode_t mode, int flags);

/*
 * If `error` is 0, the draft takes the target's name in one step; a link of that name is replaced,
 * not followed. Otherwise the draft is removed. Returns the first error, of `error` and its own.
 */
int file_draft_close(FileDraft *draft, int error);

/* Opens, writes and closes a draft. */
int file_replace(int folder, const char *path, mode_t mode, int flags, const struct iovec *parts,
                 size_t count);

#endif
