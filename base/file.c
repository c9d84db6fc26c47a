#include "base/file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The length of `path` up to and including its last slash. */
static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

int file_make_parents(const char *path, mode_t mode)
{
    char folder[PATH_MAX];
    if (snprintf(folder, sizeof folder, "%.*s", folder_length(path), path) >= (int)sizeof folder)
        return ENAMETOOLONG;
    if (folder[0] == '\0' || is_folder(folder))
        return 0;
    for (char *slash = folder; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        int error = mkdir(folder, mode) == 0 ? 0 : errno;
        if (error != 0 && !is_folder(folder))
            return error == EEXIST ? ENOTDIR : error;
        *slash = '/';
    }
    return 0;
}

int file_make_folders(const char *path, mode_t mode)
{
    char inside[PATH_MAX];
    if (snprintf(inside, sizeof inside, "%s/", path) >= (int)sizeof inside)
        return ENAMETOOLONG;
    return path[0] == '\0' ? ENOENT : file_make_parents(inside, mode);
}

int file_write(int fd, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = write(fd, (const char *)bytes + done, size - done);
        if (count < 0 && errno != EINTR)
            return errno;
        if (count > 0)
            done += (size_t)count;
    }
    return 0;
}

int file_write_parts(int fd, const struct iovec *parts, size_t count)
{
    int error = 0;
    for (size_t i = 0; i < count && error == 0; i++)
        error = file_write(fd, parts[i].iov_base, parts[i].iov_len);
    return error;
}

/* Not mkstemp, whose mode ignores the umask and a folder's default permissions. */
int file_draft_open(FileDraft *draft, int folder, const char *path, mode_t mode, int flags)
{
    draft->fd = -1;
    draft->folder = folder;
    draft->flags = flags;
    draft->target = path;
    int writer = flags & FILE_ONLY_WRITER ? 0 : (int)gettid();
    for (unsigned serial = 0;; serial++) {
        if (snprintf(draft->path, sizeof draft->path, "%.*s" FILE_DRAFT_PREFIX "%d-%u",
                     folder_length(path), path, writer, serial) >= (int)sizeof draft->path)
            return ENAMETOOLONG;
        if (flags & FILE_ONLY_WRITER)
            unlinkat(folder, draft->path, 0);
        draft->fd = openat(folder, draft->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (draft->fd >= 0)
            return 0;
        if (errno != EEXIST)
            return errno;
    }
}

int file_draft_close(FileDraft *draft, int error)
{
    /* EINVAL comes from a file system that has no such thing. */
    if (error == 0 && (draft->flags & FILE_SYNC) && fsync(draft->fd) != 0 && errno != EINVAL)
        error = errno;
    if (close(draft->fd) != 0 && error == 0)
        error = errno;
    draft->fd = -1;
    if (error == 0 && renameat(draft->folder, draft->path, draft->folder, draft->target) != 0)
        error = errno;
    if (error != 0)
        unlinkat(draft->folder, draft->path, 0);
    return error;
}

int file_replace(int folder, const char *path, mode_t mode, int flags, const struct iovec *parts,
                 size_t count)
{
    FileDraft draft;
    int error = file_draft_open(&draft, folder, path, mode, flags);
    return error != 0 ? error : file_draft_close(&draft, file_write_parts(draft.fd, parts, count));
}
