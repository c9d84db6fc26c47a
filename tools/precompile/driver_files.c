/* Each function gives a sum of hashes, so that the order of a search path does not matter. */
#include "tools/precompile/driver_files.h"

#include "base/hash.h"
#include "base/text_file.h"
#include "recording/environment.h"
#include "tools/common/alloc.h"
#include "tools/common/path.h"
#include "tools/flatpak/flatpak.h"

#include <cjson/cJSON.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MANIFESTS "vulkan/icd.d/*.json"

typedef uint64_t FileHash(const DriverSetup *setup, const char *path);

/* Nix and Flatpak give all files the same time, but a new file has a new inode. */
static uint64_t hash_status(const DriverSetup *setup, const char *path)
{
    (void)setup;
    struct stat file;
    if (stat(path, &file) != 0)
        return 0;
    const uint64_t parts[] = {file.st_ino, (uint64_t)file.st_size, (uint64_t)file.st_mtim.tv_sec,
                              (uint64_t)file.st_mtim.tv_nsec};
    return hash_bytes(0, parts, sizeof parts);
}

/* For the kernel's short files. */
static uint64_t hash_contents(const DriverSetup *setup, const char *path)
{
    (void)setup;
    char text[64];
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return 0;
    ssize_t size = read(fd, text, sizeof text);
    close(fd);
    return size > 0 ? hash_bytes(0, text, (size_t)size) : 0;
}

static uint64_t hash_matches(const DriverSetup *setup, const char *folder, const char *pattern,
                             FileHash *hash)
{
    glob_t files = path_glob(folder, pattern);
    uint64_t sum = 0;
    for (size_t i = 0; i < files.gl_pathc; i++)
        sum += hash(setup, files.gl_pathv[i]);
    globfree(&files);
    return sum;
}

static bool is_repeated(const WordList *folders, size_t index)
{
    struct stat folder;
    struct stat earlier;
    for (size_t i = 0; i < index; i++)
        if (stat(folders->words[index], &folder) == 0 && stat(folders->words[i], &earlier) == 0 &&
            path_same_file(&folder, &earlier))
            return true;
    return false;
}

/* Over the folders that a variable lists. */
static uint64_t hash_listed(const DriverSetup *setup, const char *variable, const char *otherwise,
                            const char *pattern, FileHash *hash)
{
    const char *list = driver_setup_get(setup, variable);
    WordList folders = word_list_split(list && *list != '\0' ? list : otherwise);
    uint64_t sum = 0;
    for (size_t i = 0; i < folders.count; i++)
        sum += is_repeated(&folders, i) ? 0 : hash_matches(setup, folders.words[i], pattern, hash);
    word_list_free(&folders);
    return sum;
}

/* The dynamic linker's own list changes with any library, so it is the last resort. */
static uint64_t hash_library_named(const DriverSetup *setup, const char *name)
{
    static const char *const folders[] = {"/usr/lib/x86_64-linux-gnu",
                                          "/usr/lib/i386-linux-gnu",
                                          "/usr/lib/aarch64-linux-gnu",
                                          "/usr/local/lib",
                                          "/usr/lib64",
                                          "/usr/lib32",
                                          "/usr/lib"};
    uint64_t sum = hash_listed(setup, "LD_LIBRARY_PATH", NULL, name, hash_status);
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++)
        sum += hash_matches(setup, folders[i], name, hash_status);
    return sum != 0 ? sum : hash_status(setup, "/etc/ld.so.cache");
}

static uint64_t hash_driver(const DriverSetup *setup, const char *manifest_path)
{
    enum { MOST_BYTES = 1 << 16 };
    const char *fault = NULL;
    char *text = text_file_read(manifest_path, MOST_BYTES, &fault);
    cJSON *manifest = cJSON_Parse(text);
    const char *library = cJSON_GetStringValue(
        cJSON_GetObjectItem(cJSON_GetObjectItem(manifest, "ICD"), "library_path"));
    uint64_t sum = hash_status(setup, manifest_path);
    if (library && !strchr(library, '/')) {
        sum += hash_library_named(setup, library);
    } else if (library) {
        char *beside = path_sibling(manifest_path, library);
        sum += hash_status(setup, *library == '/' ? library : beside);
        free(beside);
    }
    cJSON_Delete(manifest);
    free(text);
    return sum;
}

/* The list has manifests and folders of them. */
static uint64_t hash_named_drivers(const DriverSetup *setup, const char *variable)
{
    WordList paths = word_list_split(driver_setup_get(setup, variable));
    uint64_t sum = 0;
    for (size_t i = 0; i < paths.count; i++)
        sum += path_is_folder(paths.words[i])
                   ? hash_matches(setup, paths.words[i], "*.json", hash_driver)
                   : hash_driver(setup, paths.words[i]);
    word_list_free(&paths);
    return sum;
}

static uint64_t hash_users_drivers(const DriverSetup *setup, const char *variable,
                                   const char *pattern_in_home)
{
    return driver_setup_get(setup, variable)
               ? hash_listed(setup, variable, NULL, MANIFESTS, hash_driver)
               : hash_listed(setup, "HOME", NULL, pattern_in_home, hash_driver);
}

/* Where the Vulkan loader looks. */
static uint64_t hash_drivers(const DriverSetup *setup)
{
    uint64_t named = hash_named_drivers(setup, "VK_DRIVER_FILES") +
                     hash_named_drivers(setup, "VK_ICD_FILENAMES");
    if (named != 0)
        return named;
    return hash_named_drivers(setup, "VK_ADD_DRIVER_FILES") +
           hash_users_drivers(setup, "XDG_CONFIG_HOME", ".config/" MANIFESTS) +
           hash_users_drivers(setup, "XDG_DATA_HOME", ".local/share/" MANIFESTS) +
           hash_listed(setup, "XDG_CONFIG_DIRS", "/etc/xdg", MANIFESTS, hash_driver) +
           hash_listed(setup, "XDG_DATA_DIRS", "/usr/local/share:/usr/share", MANIFESTS,
                       hash_driver) +
           hash_matches(setup, "/etc", MANIFESTS, hash_driver);
}

/* Mesa's driconf, and NVIDIA's application profiles. */
static uint64_t hash_rules(const DriverSetup *setup)
{
    return hash_listed(setup, "DRIRC_CONFIGDIR", "/usr/share/drirc.d", "*.conf", hash_status) +
           hash_status(setup, "/etc/drirc") +
           hash_listed(setup, "HOME", NULL, ".drirc", hash_status) +
           hash_listed(setup, "HOME", NULL, ".nv/nvidia-application-profiles-rc", hash_status) +
           hash_matches(setup, "/etc/nvidia", "nvidia-application-profiles-rc*", hash_status);
}

/* Flatpak touches this file whenever it installs, updates or removes something. */
static uint64_t hash_flatpaks(const DriverSetup *setup)
{
    WordList folders = flatpak_installations();
    uint64_t sum = 0;
    for (size_t i = 0; i < folders.count; i++)
        sum += hash_matches(setup, folders.words[i], ".changed", hash_status);
    word_list_free(&folders);
    return sum;
}

uint64_t driver_files_hash(const DriverSetup *setup)
{
    bool in_flatpak = word_list_get(&setup->facts, FACT_FLATPAK) != NULL;
    return (in_flatpak ? hash_flatpaks(setup) : hash_drivers(setup)) + hash_rules(setup) +
           hash_matches(setup, "/sys/class/drm", "renderD*/device/vendor", hash_contents) +
           hash_matches(setup, "/sys/class/drm", "renderD*/device/device", hash_contents) +
           hash_contents(setup, NVIDIA_MODULE "/version");
}
