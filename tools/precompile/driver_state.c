#include "tools/precompile/driver_state.h"

#include "base/hash.h"
#include "recording/environment.h"
#include "replay/mesa.h"
#include "tools/common/alloc.h"
#include "tools/common/path.h"
#include "tools/precompile/driver_files.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MEBIBYTE (UINT64_C(1) << 20)
#define GIBIBYTE (UINT64_C(1) << 30)

/* An inode's number is soon used again, but not with its time of birth. 0 for a missing file. */
static uint64_t identity_of(const char *path)
{
    struct statx file;
    if (statx(AT_FDCWD, path, 0, STATX_INO | STATX_BTIME, &file) != 0)
        return 0;
    struct statx_timestamp birth = {0};
    if (file.stx_mask & STATX_BTIME)
        birth = file.stx_btime;
    const uint64_t parts[] = {file.stx_ino, (uint64_t)birth.tv_sec, birth.tv_nsec};
    return hash_bytes(0, parts, sizeof parts);
}

static DriverCache cache_in(const char *parent, const char *name)
{
    DriverCache cache = {0};
    snprintf(cache.folder, sizeof cache.folder, "%s%s", parent, name);
    cache.identity = identity_of(cache.folder);
    return cache;
}

static void add_files(DriverCache *cache, const char *pattern)
{
    glob_t paths = path_glob(cache->folder, pattern);
    struct stat file;
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        if (stat(paths.gl_pathv[i], &file) == 0 && S_ISREG(file.st_mode)) {
            cache->used += (uint64_t)file.st_size;
            cache->files++;
        }
    }
    globfree(&paths);
}

/* Mesa maps this file in each kind of cache. It starts with the size of one that has many files. */
static uint64_t read_index(DriverCache *cache)
{
    char *path = path_join(cache->folder, "index");
    cache->identity += identity_of(path);
    uint64_t used = 0;
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    free(path);
    if (fd < 0)
        return 0;
    bool is_read = read(fd, &used, sizeof used) == sizeof used;
    close(fd);
    return is_read && used <= INT64_MAX ? used : 0;
}

static uint64_t hash_times(const glob_t *folders)
{
    uint64_t hash = 0;
    struct stat status;
    for (size_t i = 0; i < folders->gl_pathc && stat(folders->gl_pathv[i], &status) == 0; i++)
        hash = hash_bytes(hash + status.st_ino, &status.st_ctim, sizeof status.st_ctim);
    return hash;
}

/* Games share a cache, and listing a large one takes a tenth of a second, so the count is kept. */
static uint64_t count_entries(const glob_t *folders, uint64_t times)
{
    static uint64_t counted_times, count;
    if (times == counted_times)
        return count;
    counted_times = times;
    count = 0;
    for (size_t i = 0; i < folders->gl_pathc; i++) {
        DIR *folder = opendir(folders->gl_pathv[i]);
        for (const struct dirent *entry = NULL; folder && (entry = readdir(folder));)
            count += !strchr(entry->d_name, '.');
        if (folder)
            closedir(folder);
    }
    return count;
}

/* The count shows what a cleaner has removed, which the index does not. */
static DriverCache mesa_multi_file(const char *parent, bool counts_files)
{
    DriverCache cache = cache_in(parent, MESA_FILES_FOLDER);
    cache.used = read_index(&cache);
    if (!counts_files)
        return cache;
    glob_t folders = path_glob(cache.folder, "[0-9a-f][0-9a-f]");
    cache.writes = hash_times(&folders);
    cache.files = count_entries(&folders, cache.writes);
    globfree(&folders);
    return cache;
}

static DriverCache mesa_database(const char *parent)
{
    DriverCache cache = cache_in(parent, MESA_DATABASE_FOLDER);
    read_index(&cache);
    add_files(&cache, "part*/mesa_cache.db");
    return cache;
}

/* Steam's read-only files count too: they may hold what a check has found. */
static DriverCache mesa_single_file(const char *parent)
{
    DriverCache cache = cache_in(parent, "/mesa_shader_cache_sf");
    add_files(&cache, "*/*/*.foz");
    return cache;
}

static DriverCache mesa_cache(const DriverSetup *setup, const char *parent, bool counts_files)
{
    if (driver_setup_is_on(setup, "MESA_DISK_CACHE_SINGLE_FILE"))
        return mesa_single_file(parent); /* which has no limit */
    /* Which of the two is the default depends on Mesa's version, so a loss in either counts. */
    DriverCache files = mesa_multi_file(parent, counts_files);
    DriverCache database = mesa_database(parent);
    DriverCache cache = database.used > files.used ? database : files;
    cache.files = files.files + database.files;
    cache.writes = files.writes;
    cache.identity = files.identity + database.identity;
    cache.limit = mesa_cache_limit(driver_setup_get(setup, MESA_LIMIT_VARIABLE),
                                   driver_setup_get(setup, MESA_OLD_LIMIT_VARIABLE));
    cache.raise = "set MESA_SHADER_CACHE_MAX_SIZE, say to 10G, for all programs that use it";
    return cache;
}

/* The driver stays with a .nv folder from its older versions if there is one. */
static DriverCache nvidia_folder(const DriverSetup *setup, const char *parent)
{
    if (driver_setup_get(setup, "__GL_SHADER_DISK_CACHE_PATH"))
        return cache_in(parent, "/GLCache");
    const char *home =
        driver_setup_get(setup, "XDG_CACHE_HOME") ? NULL : driver_setup_get(setup, "HOME");
    DriverCache old = cache_in(home ? home : parent, "/.nv/GLCache");
    return old.identity != 0 ? old : cache_in(parent, "/nvidia/GLCache");
}

static DriverCache nvidia_cache(const DriverSetup *setup, const char *parent)
{
    DriverCache cache = nvidia_folder(setup, parent);
    add_files(&cache, "*/*/*.bin");
    const char *size = driver_setup_get(setup, "__GL_SHADER_DISK_CACHE_SIZE");
    if (size)
        cache.limit = strtoull(size, NULL, 10);
    else if (!driver_setup_is_on(setup, "__GL_SHADER_DISK_CACHE_SKIP_CLEANUP"))
        cache.limit = strstr(cache.folder, "/.nv/") ? 128 * MEBIBYTE : GIBIBYTE;
    if (cache.limit > 0)
        cache.raise = "set __GL_SHADER_DISK_CACHE_SIZE, in bytes, for all programs that use it";
    return cache;
}

static DriverCache amd_cache(const DriverSetup *setup, const char *parent)
{
    bool is_chosen = driver_setup_get(setup, "AMD_VK_PIPELINE_CACHE_PATH") != NULL;
    DriverCache cache = cache_in(parent, is_chosen ? "" : "/AMD/VkCache");
    add_files(&cache, "*");
    return cache;
}

static DriverCache measure(const DriverSetup *setup, bool counts_files)
{
    char *parent = driver_setup_cache_parent(setup);
    DriverCache cache = setup->family == DRIVER_NVIDIA ? nvidia_cache(setup, parent)
                        : setup->family == DRIVER_AMD  ? amd_cache(setup, parent)
                                                       : mesa_cache(setup, parent, counts_files);
    free(parent);
    return cache;
}

DriverCache driver_cache(const DriverSetup *setup)
{
    return measure(setup, true);
}

DriverCache driver_cache_size(const DriverSetup *setup)
{
    return measure(setup, false);
}

/* A driver drops many entries at once, and is then somewhat below its limit. */
bool driver_cache_is_full(const DriverCache *cache)
{
    return cache->limit > 0 && cache->used >= cache->limit - cache->limit / 5;
}

/* The search paths count by what they lead to, since launchers and `run` keep adding to them. */
static uint64_t hash_driver(const DriverSetup *setup)
{
    const uint64_t numbers[] = {setup->bits, setup->gpu.vendor_id, setup->gpu.device_id,
                                driver_files_hash(setup)};
    uint64_t sum = hash_bytes(0, numbers, sizeof numbers);
    for (size_t i = 0; i < setup->variables.count; i++) {
        const char *entry = setup->variables.words[i];
        sum += environment_is_search_path(entry) ? 0 : hash_bytes(0, entry, strlen(entry));
    }
    return sum;
}

DriverStamp driver_stamp(const DriverSetup *setup)
{
    DriverCache cache = driver_cache(setup);
    return (DriverStamp){hash_driver(setup), cache.identity, cache.used, cache.files, cache.writes};
}

DriverChange driver_change_since(const DriverSetup *setup, const DriverStamp *stamp)
{
    if (hash_driver(setup) != stamp->driver)
        return DRIVER_CHANGED;
    DriverCache cache = driver_cache(setup);
    if (cache.identity != stamp->cache_identity)
        return DRIVER_CACHE_EMPTIED;
    bool has_shrunk = cache.used < stamp->cache_used || cache.files < stamp->cache_files;
    /* A full cache drops as much as it takes, and so may not grow. */
    bool is_written = cache.used > stamp->cache_used || cache.files > stamp->cache_files ||
                      cache.writes != stamp->cache_writes;
    return has_shrunk || (is_written && driver_cache_is_full(&cache)) ? DRIVER_CACHE_TRIMMED
                                                                      : DRIVER_UNCHANGED;
}
