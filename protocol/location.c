/* The socket's and the cache's place, from the environment, and the way to the socket. */
#include "protocol/location.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* An empty variable counts as unset. */
static const char *variable(const char *name)
{
    const char *value = secure_getenv(name);
    return value && *value ? value : NULL;
}

/* The XDG specification says to ignore relative paths. */
static const char *base_folder(const char *name)
{
    const char *value = variable(name);
    return value && *value == '/' ? value : NULL;
}

static bool join(char *path, size_t capacity, const char *start, const char *end)
{
    int length = snprintf(path, capacity, "%s%s", start, end);
    return length >= 0 && (size_t)length < capacity;
}

bool protocol_cache_dir(char *path, size_t capacity)
{
    const char *chosen = variable("SPVCACHE_DIR");
    if (chosen) {
        return join(path, capacity, chosen, "");
    }
    const char *caches = base_folder("XDG_CACHE_HOME");
    if (caches) {
        return join(path, capacity, caches, "/spvcache");
    }
    const char *home = base_folder("HOME");
    return home && join(path, capacity, home, "/.cache/spvcache");
}

bool protocol_socket_path(char *path, size_t capacity)
{
    const char *chosen = variable("SPVCACHE_SOCKET");
    if (chosen) {
        return join(path, capacity, chosen, "");
    }
    const char *runtime = base_folder("XDG_RUNTIME_DIR");
    if (runtime) {
        return join(path, capacity, runtime, "/spvcache/socket");
    }
    if (!protocol_cache_dir(path, capacity)) {
        return false;
    }
    size_t used = strlen(path);
    return join(path + used, capacity - used, "/socket", "");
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
