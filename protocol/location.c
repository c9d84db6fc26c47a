/* The way to a socket, however long its path. */
#include "protocol/location.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static bool join(char *path, size_t capacity, const char *start, const char *end)
{
    int length = snprintf(path, capacity, "%s%s", start, end);
    return length >= 0 && (size_t)length < capacity;
}

bool protocol_socket_address(const char *path, struct sockaddr_un *address)
{
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    return *path && join(address->sun_path, sizeof address->sun_path, path, "");
}

static int use_address(int fd, const struct sockaddr_un *address, bool binding)
{
    const struct sockaddr *generic = (const struct sockaddr *)address;
    return binding ? bind(fd, generic, sizeof *address) : connect(fd, generic, sizeof *address);
}

static int refuse_length(void)
{
    errno = ENAMETOOLONG;
    return -1;
}

static int use_name_in(int fd, int folder, const char *name, bool binding)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    char *path = address.sun_path;
    /* Not /proc/self, which has no descriptors once a program's first thread has ended. */
    int used = snprintf(path, sizeof address.sun_path, "/proc/thread-self/fd/%d/", folder);
    bool usable = access(path, F_OK) == 0 || errno != ENOENT;
    if (!usable || !join(path + used, PROTOCOL_MAX_SOCKET_NAME + 1, name, "")) {
        return refuse_length();
    }
    return use_address(fd, &address, binding);
}

static int use_path(int fd, const char *path, bool binding)
{
    struct sockaddr_un address;
    if (protocol_socket_address(path, &address)) {
        return use_address(fd, &address, binding);
    }
    char parent[PATH_MAX];
    char *slash = join(parent, sizeof parent, path, "") ? strrchr(parent, '/') : NULL;
    if (!slash || strlen(slash + 1) > PROTOCOL_MAX_SOCKET_NAME) {
        return refuse_length();
    }
    *slash = '\0';
    int folder = open(parent, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) {
        return -1;
    }
    int status = use_name_in(fd, folder, slash + 1, binding);
    int error = errno;
    close(folder);
    errno = error;
    return status;
}

int protocol_connect(int fd, const char *path)
{
    return use_path(fd, path, false);
}

int protocol_bind(int fd, const char *path)
{
    return use_path(fd, path, true);
}
