/* A cache in the usual place has the usual state folder. Any other has one named after its path. */
#include "daemon/state_folder.h"

#include "settings/settings.h"
#include "store/store.h"

#include <endian.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* Leaves the path empty if `start` is not absolute, or if it does not fit. */
static bool join(char path[PATH_MAX], const char *start, const char *end)
{
    bool fits = start && *start == '/' && strlen(start) + strlen(end) < PATH_MAX;
    *(fits ? stpcpy(stpcpy(path, start), end) : path) = '\0';
    return fits;
}

/* realpath(), which also gives the path that a missing folder will have once it is made. */
static void resolve(char resolved[PATH_MAX], const char *path)
{
    char parts[PATH_MAX];
    snprintf(parts, sizeof parts, "%s", path);
    if (!realpath(*path == '/' ? "/" : ".", resolved)) {
        *resolved = '\0';
    }
    for (char *rest = parts, *part; (part = strsep(&rest, "/"));) {
        char longer[PATH_MAX];
        if (*part && strcmp(part, ".") != 0 &&
            snprintf(longer, sizeof longer, "%s/%s", strcmp(resolved, "/") ? resolved : "", part) <
                PATH_MAX &&
            !realpath(longer, resolved)) {
            memcpy(resolved, longer, PATH_MAX);
        }
    }
}

static bool is_same_place(const char *resolved, const char *path)
{
    char other[PATH_MAX];
    resolve(other, path);
    return strcmp(resolved, other) == 0;
}

void state_folder_find(char path[PATH_MAX], const char *cache_dir, bool system)
{
    char cache[PATH_MAX];
    char base[PATH_MAX];
    resolve(cache, cache_dir);
    if (system && is_same_place(cache, "/var/cache/spvcache")) {
        join(path, "/var/lib/spvcache", "");
        return;
    }
    char own[sizeof "/cache-0123456789abcdef"] = "";
    settings_place_under(base, "XDG_CACHE_HOME", "/spvcache", "/.cache/spvcache");
    if (!*base || !is_same_place(cache, base)) {
        uint64_t hash;
        memcpy(&hash, store_hash(cache, strlen(cache)).bytes, sizeof hash);
        snprintf(own, sizeof own, "/cache-%016" PRIx64, be64toh(hash));
    }
    if (!system || !join(base, getenv("STATE_DIRECTORY"), "")) {
        settings_place_under(base, "XDG_STATE_HOME", "/spvcache", "/.local/state/spvcache");
    }
    join(path, base, own);
}
