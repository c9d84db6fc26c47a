/* From Steam's installations to its libraries, and from those to each application's archives. */
#include "tools/steam/steam.h"

#include "tools/common/alloc.h"
#include "tools/common/path.h"
#include "tools/steam/vdf.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Under the home folder. Several are usually links to one. */
static const char *const ROOTS[] = {
    ".local/share/Steam",
    ".steam/steam",
    ".steam/root",
    ".steam/debian-installation",
    ".var/app/com.valvesoftware.Steam/.local/share/Steam",
    ".var/app/com.valvesoftware.Steam/data/Steam",
    "snap/steam/common/.local/share/Steam",
};

static const char *const LIBRARY_LISTS[] = {
    "steamapps/libraryfolders.vdf",
    "config/libraryfolders.vdf",
};

/* Adds the path in its canonical form, unless that is there. */
static void add_path(SteamPaths *list, const char *path)
{
    char *canonical = path_canonical(path);
    for (size_t i = 0; i < list->count; i++) {
        if (strcmp(list->paths[i], canonical) == 0) {
            free(canonical);
            return;
        }
    }
    list->paths = alloc_room(list->paths, list->count, sizeof *list->paths);
    list->paths[list->count++] = canonical;
}

static void free_paths(SteamPaths *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->paths[i]);
    free(list->paths);
}

static bool is_number(const char *text)
{
    return *text != '\0' && text[strspn(text, "0123456789")] == '\0';
}

/* The mount point of a missing drive is often still there, but empty. */
static bool add_library(Steam *steam, const char *path)
{
    char *apps = path_join(path, "steamapps");
    bool exists = path_is_folder(apps);
    if (exists)
        add_path(&steam->libraries, path);
    free(apps);
    return exists;
}

static void add_fault(Steam *steam, const char *path, const char *cause)
{
    char *file = path_canonical(path);
    for (size_t i = 0; i < steam->fault_count; i++) {
        if (strcmp(steam->faults[i].file, file) == 0) {
            free(file);
            return;
        }
    }
    steam->faults = alloc_room(steam->faults, steam->fault_count, sizeof *steam->faults);
    steam->faults[steam->fault_count++] = (SteamFault){file, cause};
}

/* A list of libraries, being read. */
typedef struct LibraryList {
    Steam *steam;
    const char *block; /* the number of the library that was seen last, or NULL */
    size_t blocks;
    size_t paths;
    const char *fault;
} LibraryList;

/* The old form is `"1" "/path"`, and the new one `"1" { "path" "/path" }`. */
static void visit_library_list(const VdfPair *pair, void *context)
{
    LibraryList *list = context;
    const char *number = pair->depth == 1 ? pair->key : pair->block;
    bool is_path = pair->depth == 2 && !strcasecmp(pair->key, "path");
    if (pair->depth == 0 || !is_number(number)) {
        if (!strcasecmp(pair->key, "path"))
            list->fault = "a library has no number";
        return;
    }
    if (pair->depth > 1 && (!list->block || strcmp(list->block, number) != 0)) {
        list->block = number;
        list->blocks++;
    }
    list->paths += is_path;
    if (pair->depth > 1 && !is_path)
        return;
    /* Library 0 is the installation itself, which Flatpak's Steam knows by another path. */
    if (pair->value[0] != '/')
        list->fault = "a library's path does not start with /";
    else if (!add_library(list->steam, pair->value) && strcmp(number, "0") != 0)
        add_path(&list->steam->unreadable, pair->value);
}

static void add_listed_libraries(Steam *steam, const char *path)
{
    LibraryList list = {.steam = steam};
    const char *fault = vdf_read(path, visit_library_list, &list);
    if (!fault)
        fault = list.paths < list.blocks ? "a library has no path" : list.fault;
    if (fault)
        add_fault(steam, path, fault);
}

static void add_installation(Steam *steam, const char *base, const char *name)
{
    if (!base || base[0] != '/')
        return;
    char *root = path_join(base, name);
    add_library(steam, root);
    for (size_t i = 0; i < sizeof LIBRARY_LISTS / sizeof *LIBRARY_LISTS; i++) {
        char *list = path_join(root, LIBRARY_LISTS[i]);
        add_listed_libraries(steam, list);
        free(list);
    }
    free(root);
}

static bool matches(const char *pattern, const char *name)
{
    return fnmatch(pattern, name, 0) == 0;
}

/* Steam's own records of what it has replayed, and video, which is in the same format. */
static bool is_skipped(const char *name)
{
    return matches("*whitelist*", name) || matches("replay_cache*", name) ||
           matches("transcoded_video*", name);
}

static bool is_archive(const FTSENT *file)
{
    return file->fts_info == FTS_F && (matches("*.foz", file->fts_name) ||
                                       matches("steamapprun_pipeline_cache*", file->fts_name));
}

static int compare_names(const FTSENT **first, const FTSENT **second)
{
    return strcmp((*first)->fts_name, (*second)->fts_name);
}

static SteamApp *app_with_id(Steam *steam, uint32_t id)
{
    size_t at = 0;
    while (at < steam->app_count && steam->apps[at].id < id)
        at++;
    if (at == steam->app_count || steam->apps[at].id != id) {
        size_t later = steam->app_count++ - at;
        steam->apps = alloc_checked(reallocarray(steam->apps, steam->app_count, sizeof(SteamApp)));
        memmove(&steam->apps[at + 1], &steam->apps[at], later * sizeof(SteamApp));
        steam->apps[at] = (SteamApp){.id = id};
    }
    return &steam->apps[at];
}

/* Links are followed, since players move these folders to other drives; fts stops at loops. */
static void add_archives(Steam *steam, const char *cache, uint32_t id)
{
    char *folders[] = {alloc_format("%s/%u/fozpipelinesv6", cache, id), NULL};
    FTS *walk = alloc_checked(fts_open(folders, FTS_LOGICAL, compare_names));
    for (FTSENT *file = NULL; (file = fts_read(walk));) {
        bool failed = file->fts_info == FTS_DNR || file->fts_info == FTS_NS;
        if (is_skipped(file->fts_name))
            fts_set(walk, file, FTS_SKIP);
        else if (is_archive(file))
            add_path(&app_with_id(steam, id)->archives, file->fts_path);
        else if (failed && file->fts_errno == EACCES)
            add_path(&steam->unreadable, file->fts_path);
    }
    fts_close(walk);
    free(folders[0]);
}

static void add_apps(Steam *steam, const char *library, uint32_t wanted)
{
    char *cache = path_join(library, "steamapps/shadercache");
    DIR *folder = opendir(cache);
    if (!folder && errno != ENOENT)
        add_path(&steam->unreadable, cache);
    for (const struct dirent *app = NULL; folder && (app = readdir(folder));) {
        unsigned long long id = is_number(app->d_name) ? strtoull(app->d_name, NULL, 10) : 0;
        if (id > 0 && id <= UINT32_MAX && (wanted == STEAM_ALL_APPS || id == wanted))
            add_archives(steam, cache, (uint32_t)id);
    }
    if (folder)
        closedir(folder);
    free(cache);
}

static void visit_manifest(const VdfPair *pair, void *context)
{
    char **name = context;
    if (!*name && pair->depth == 1 && !strcasecmp(pair->key, "name") && *pair->value != '\0')
        *name = alloc_format("%s", pair->value);
}

/* A game and its shader cache can be in different libraries. */
static char *find_name(Steam *steam, uint32_t app_id)
{
    const SteamPaths *libraries = &steam->libraries;
    char *name = NULL;
    for (size_t i = 0; i < libraries->count && !name; i++) {
        char *path = alloc_format("%s/steamapps/appmanifest_%u.acf", libraries->paths[i], app_id);
        const char *fault = vdf_read(path, visit_manifest, &name);
        if (fault)
            add_fault(steam, path, fault);
        free(path);
    }
    return name;
}

static Steam find_libraries(void)
{
    Steam steam = {0};
    add_installation(&steam, getenv("XDG_DATA_HOME"), "Steam");
    for (size_t i = 0; i < sizeof ROOTS / sizeof *ROOTS; i++)
        add_installation(&steam, getenv("HOME"), ROOTS[i]);
    return steam;
}

Steam steam_find(uint32_t app_id)
{
    Steam steam = find_libraries();
    for (size_t i = 0; i < steam.libraries.count; i++)
        add_apps(&steam, steam.libraries.paths[i], app_id);
    for (size_t i = 0; i < steam.app_count; i++)
        steam.apps[i].name = find_name(&steam, steam.apps[i].id);
    return steam;
}

char *steam_app_name(uint32_t app_id)
{
    Steam steam = find_libraries();
    char *name = find_name(&steam, app_id);
    steam_free(&steam);
    return name;
}

void steam_free(Steam *steam)
{
    for (size_t i = 0; i < steam->app_count; i++) {
        free(steam->apps[i].name);
        free_paths(&steam->apps[i].archives);
    }
    free(steam->apps);
    for (size_t i = 0; i < steam->fault_count; i++)
        free(steam->faults[i].file);
    free(steam->faults);
    free_paths(&steam->libraries);
    free_paths(&steam->unreadable);
    *steam = (Steam){0};
}
