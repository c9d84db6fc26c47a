/* The socket's and the cache's place, from the environment. */
#include "protocol/location.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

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
