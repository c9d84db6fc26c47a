/* Atomic replacement of files, through a temporary file beside the target. */
#include "tools/common/output.h"

#include "tools/common/alloc.h"
#include "tools/common/interrupts.h"
#include "tools/common/path.h"
#include "tools/common/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_LINKS = 40 };

static bool is_link(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

bool output_is_standard(const char *path)
{
    struct stat target;
    struct stat standard;
    return path_is_standard_stream(path) ||
           (is_link(path) && stat(path, &target) == 0 && fstat(STDOUT_FILENO, &standard) == 0 &&
            path_same_file(&target, &standard));
}

bool output_is_stream(const char *path)
{
    struct stat status;
    return output_is_standard(path) || (stat(path, &status) == 0 && !S_ISREG(status.st_mode));
}

bool output_is_temporary(const char *name)
{
    return strncmp(name, FILE_DRAFT_PREFIX, strlen(FILE_DRAFT_PREFIX)) == 0;
}

int output_make_folder(const char *path)
{
    return file_make_folders(path, 0777);
}

/* Takes what open() returned. */
static int write_and_close(int fd, const void *bytes, size_t size)
{
    if (fd < 0)
        return errno;
    int error = file_write(fd, bytes, size);
    return close(fd) != 0 && error == 0 ? errno : error;
}

/* The name at the end of a chain of links, whether or not a file has it yet. */
static char *follow_links(const char *path)
{
    char *name = alloc_format("%s", path);
    char target[PATH_MAX];
    ssize_t length = 0;
    for (int i = 0; i < MAX_LINKS && (length = readlink(name, target, sizeof target - 1)) > 0;
         i++) {
        target[length] = '\0';
        char *next = target[0] == '/' ? alloc_format("%s", target) : path_sibling(name, target);
        free(name);
        name = next;
    }
    return name;
}

/* Only root may give a file away, and others may choose only among their groups. */
static void keep_access(int fd, const struct stat *old)
{
    fchmod(fd, old->st_mode & ACCESSPERMS);
    if (fchown(fd, old->st_uid, old->st_gid) != 0)
        (void)!fchown(fd, (uid_t)-1, old->st_gid);
}

/* /dev/fd/N means the open file, which its holder would lose if the name were replaced. */
static bool is_descriptor(const char *path)
{
    return path_is_inside(path, "/dev/fd") || path_is_inside(path, "/proc");
}

/* Returns the first error, of `error` and its own. Only with none does the file take its place. */
static int close_output(Output *output, int error)
{
    if (!output->target)
        return !output->is_standard && close(output->fd) != 0 && error == 0 ? errno : error;
    if (output->fd >= 0)
        error = file_draft_close(&output->draft, error);
    interrupts_allow();
    free(output->target);
    output->target = NULL;
    output->fd = -1;
    return error;
}

/* If that makes a temporary file, interrupts are held until close_output. */
static int open_output(Output *output, const char *path, bool is_private)
{
    struct stat old;
    int missing = lstat(path, &old) == 0 ? 0 : errno;
    bool is_linked = missing == 0 && S_ISLNK(old.st_mode);
    *output = (Output){
        .fd = STDOUT_FILENO,
        .is_standard = is_linked ? output_is_standard(path) : path_is_standard_stream(path),
    };
    if (output->is_standard)
        return 0;
    if (is_linked)
        missing = stat(path, &old) == 0 ? 0 : errno;
    if (missing != 0 && missing != ENOENT)
        return missing;
    bool exists = missing == 0;
    if (exists && (!S_ISREG(old.st_mode) || is_descriptor(path))) {
        output->fd = open(path, O_WRONLY | O_TRUNC | O_CLOEXEC | O_NOCTTY);
        return output->fd < 0 ? errno : 0;
    }
    output->target = is_linked ? follow_links(path) : alloc_format("%s", path);
    interrupts_hold();
    int error =
        file_draft_open(&output->draft, AT_FDCWD, output->target, is_private ? 0600 : 0666, 0);
    output->fd = output->draft.fd;
    if (error != 0)
        return close_output(output, error);
    if (exists && !is_private)
        keep_access(output->fd, &old);
    return 0;
}

int output_write(const char *path, const void *bytes, size_t size)
{
    Output output;
    int error = open_output(&output, path, false);
    return error != 0 ? error : close_output(&output, file_write(output.fd, bytes, size));
}

int output_write_stream(const char *path, const void *bytes, size_t size)
{
    if (output_is_standard(path))
        return file_write(STDOUT_FILENO, bytes, size);
    return write_and_close(open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY), bytes, size);
}

bool output_save(const char *path, const void *bytes, size_t size)
{
    int error = output_write(path, bytes, size);
    return error == 0 || text_complain("cannot write %s: %s", path, strerror(error));
}

/* Looks at the names from `start` on, which costs far less than resolving the whole path. */
static bool has_link(const char *path, size_t start)
{
    char *part = alloc_format("%s", path);
    bool found = is_link(part);
    for (char *slash = NULL; !found && (slash = strrchr(part, '/')) && slash > part + start;) {
        *slash = '\0';
        found = is_link(part);
    }
    free(part);
    return found;
}

static char *describe_link_out(const char *folder, const char *path)
{
    char *name = follow_links(path);
    char *target = path_canonical(name);
    char *real_folder = path_canonical(folder);
    /* Dots stay in the part of a path that does not exist yet. */
    bool is_inside = path_is_inside(target, real_folder) && !strstr(target, "/../");
    char *message = is_inside ? NULL
                              : alloc_format("cannot write %s: a link leads to %s, outside %s",
                                             path, target, real_folder);
    free(real_folder);
    free(target);
    free(name);
    return message;
}

char *output_write_under(const char *folder, const char *path, const void *bytes, size_t size)
{
    char *refusal = has_link(path, strlen(folder)) ? describe_link_out(folder, path) : NULL;
    if (refusal)
        return refusal;
    int error = output_write(path, bytes, size);
    if (error == ENOENT && (error = file_make_parents(path, 0777)) == 0)
        error = output_write(path, bytes, size);
    return error ? alloc_format("cannot write %s: %s", path, strerror(error)) : NULL;
}

bool output_save_under(const char *folder, const char *path, const void *bytes, size_t size)
{
    char *error = output_write_under(folder, path, bytes, size);
    bool saved = !error || text_complain("%s", error);
    free(error);
    return saved;
}

/* The temporary file between output_begin and output_end, or NULL. */
static const char *volatile unfinished;

static void remove_unfinished(void)
{
    const char *path = unfinished;
    if (path)
        unlink(path);
}

int output_begin(Output *output, const char *path)
{
    int error = open_output(output, path, true);
    if (error == 0 && output->target) {
        unfinished = output->draft.path;
        interrupts_at_end(remove_unfinished);
        interrupts_allow();
    }
    return error;
}

int output_end(Output *output, bool keep)
{
    int error = keep ? 0 : ECANCELED;
    if (output->target) {
        if (keep && fsync(output->fd) != 0 && errno != EINVAL)
            error = errno;
        interrupts_hold();
        unfinished = NULL;
    }
    error = close_output(output, error);
    return keep ? error : 0;
}

int output_probe(const char *path)
{
    if (output_is_standard(path))
        return 0;
    if (path_is_folder(path))
        return EISDIR;
    if (output_is_stream(path) || is_descriptor(path))
        return access(path, W_OK) == 0 ? 0 : errno;
    Output output;
    int error = open_output(&output, path, true);
    if (error == 0)
        close_output(&output, ECANCELED);
    return error;
}

int output_create(const char *path, const void *bytes, size_t size)
{
    return write_and_close(open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666), bytes, size);
}
