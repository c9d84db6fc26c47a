#include "clients/layer/files.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

char *files_absolute(const char *path)
{
    if (!path || *path == '\0')
        return NULL;
    char folder[PATH_MAX];
    char *absolute = NULL;
    if (*path == '/' || !getcwd(folder, sizeof folder))
        return strdup(path);
    return asprintf(&absolute, "%s/%s", folder, path) < 0 ? NULL : absolute;
}

int files_open(const char *path, int flags, mode_t mode)
{
    return open(path, flags | O_CLOEXEC | O_NONBLOCK | O_NOCTTY, mode);
}

/* A closed pipe and a limit on file size each raise a signal. */
int files_write(int fd, const void *data, size_t size)
{
    sigset_t signals;
    sigset_t before;
    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    sigaddset(&signals, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &signals, &before);
    int error = file_write(fd, data, size);
    if (error == EPIPE || error == EFBIG)
        sigtimedwait(&signals, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error;
}
