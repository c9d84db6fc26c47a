/* Gathers the child's variables from the best source to the worst; the first value counts. */
#include "tools/precompile/driver_setup.h"

#include "recording/environment.h"
#include "tools/common/alloc.h"
#include "tools/common/path.h"
#include "tools/common/variables.h"
#include "tools/flatpak/flatpak.h"
#include "tools/steam/steam.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { VENDOR_AMD = 0x1002, VENDOR_NVIDIA = 0x10de };

#define STEAM_CACHES "/steamapps/shadercache/"
#define NVIDIA_NAME "__GL_SHADER_DISK_CACHE_APP_NAME"

const char *driver_setup_get(const DriverSetup *setup, const char *name)
{
    return word_list_get(&setup->variables, name);
}

static const char *fact(const DriverSetup *setup, const char *name)
{
    return word_list_get(&setup->facts, name);
}

bool driver_setup_is_on(const DriverSetup *setup, const char *name)
{
    static const char *const words[] = {"1", "y", "yes", "t", "true"};
    const char *value = driver_setup_get(setup, name);
    for (size_t i = 0; value && i < sizeof words / sizeof *words; i++)
        if (strcasecmp(value, words[i]) == 0)
            return true;
    return false;
}

/* For a variable that has no value yet. */
static void offer(DriverSetup *setup, const char *name, const char *value, const char *suffix)
{
    if (!driver_setup_get(setup, name))
        word_list_add(&setup->variables, "%s=%s%s", name, value, suffix);
}

/* A list of drivers' manifests may have gone in an upgrade. The loader would then find no driver.
 */
static bool names_only_missing_drivers(const char *name, const char *list)
{
    if (strcmp(name, "VK_DRIVER_FILES") != 0 && strcmp(name, "VK_ICD_FILENAMES") != 0)
        return false;
    WordList paths = word_list_split(list);
    bool all_missing = paths.count > 0;
    for (size_t i = 0; i < paths.count; i++)
        all_missing &= access(paths.words[i], F_OK) != 0;
    word_list_free(&paths);
    return all_missing;
}

/* The caller's own mistake is not put right: it becomes an obstacle. */
static void offer_all(DriverSetup *setup, BorrowedBytes environment, bool is_callers)
{
    for (const char *entry = NULL; (entry = environment_next(environment, entry));) {
        if (!environment_keeps(entry))
            continue;
        char *name = alloc_text(entry, strcspn(entry, "="));
        const char *value = entry + strlen(name) + 1;
        if (is_callers || fact(setup, FACT_FLATPAK) || !names_only_missing_drivers(name, value))
            offer(setup, name, value, "");
        else if (!driver_setup_get(setup, name))
            setup->doubt = "the driver that the game named is gone, so the system's was used";
        free(name);
    }
}

static void offer_callers(DriverSetup *setup)
{
    char *bytes = alloc_array(ENVIRONMENT_MAX_SIZE, 1);
    offer_all(setup, (BorrowedBytes){bytes, environment_capture(NULL, bytes)}, true);
    free(bytes);
}

/* What Steam sets for a game that has a folder for its caches. */
static void offer_steams(DriverSetup *setup, const char *folder)
{
    offer(setup, "MESA_SHADER_CACHE_DIR", folder, "");
    offer(setup, "MESA_DISK_CACHE_SINGLE_FILE", "1", "");
    offer(setup, "MESA_DISK_CACHE_READ_ONLY_FOZ_DBS", "steam_cache,steam_precompiled", "");
    offer(setup, "__GL_SHADER_DISK_CACHE_PATH", folder, "/nvidiav1");
    offer(setup, NVIDIA_NAME, "steamapp_shader_cache", "");
    offer(setup, "__GL_SHADER_DISK_CACHE_READ_ONLY_APP_NAME",
          "steam_shader_cache;steamapp_merged_shader_cache", "");
    offer(setup, "__GL_SHADER_DISK_CACHE_SKIP_CLEANUP", "1", "");
    offer(setup, "AMD_VK_PIPELINE_CACHE_PATH", folder, "/AMDv1");
    offer(setup, "AMD_VK_PIPELINE_CACHE_FILENAME", "steamapp_shader_cache", "");
    if (strstr(folder, FLATPAK_DATA FLATPAK_STEAM "/"))
        word_list_add(&setup->facts, FACT_FLATPAK "=" FLATPAK_STEAM);
}

/* The folders above ID may be links. */
char *driver_steam_folder_of_archive(const char *archive)
{
    char *path = path_canonical(archive);
    char *archives = strstr(path, "/fozpipelinesv");
    if (archives)
        *archives = '\0';
    const char *id = path_name(path);
    if (archives && *id != '\0' && id[strspn(id, "0123456789")] == '\0')
        return path;
    free(path);
    return NULL;
}

static char *steam_folder_of_game(uint32_t id)
{
    Steam steam = steam_find(id);
    char *folder = NULL;
    for (size_t i = 0; !folder && i < steam.libraries.count; i++) {
        folder = alloc_format("%s" STEAM_CACHES "%u", steam.libraries.paths[i], id);
        if (!path_is_folder(folder)) {
            free(folder);
            folder = NULL;
        }
    }
    steam_free(&steam);
    return folder;
}

/* For a game that has not run here. */
static void guess(DriverSetup *setup, const DriverRequest *request)
{
    char *folder = request->archive    ? driver_steam_folder_of_archive(request->archive)
                   : request->steam_id ? steam_folder_of_game(request->steam_id)
                                       : NULL;
    if (folder && !request->is_launching)
        offer_steams(setup, folder);
    free(folder);
    if (!fact(setup, FACT_FLATPAK))
        offer_callers(setup);
    if (request->name)
        word_list_add(&setup->facts, FACT_NAME "=%s", request->name);
}

static void follow(DriverSetup *setup, const DriverRequest *request)
{
    for (const char *entry = NULL; (entry = environment_next(request->environment, entry));) {
        /* New variables may rightly give a new UUID. */
        bool is_stale = request->is_launching && strncmp(entry, FACT_UUID, strlen(FACT_UUID)) == 0;
        if (*entry == '.' && !is_stale)
            word_list_add(&setup->facts, "%s", entry);
    }
    if (request->is_launching && !fact(setup, FACT_FLATPAK))
        offer_callers(setup);
    offer_all(setup, request->environment, false);
}

/* VENDOR:DEVICE, which is also how Mesa's variables name a GPU. */
static bool parse_gpu(const char *text, ReplayGpu *gpu)
{
    char *end = NULL;
    unsigned long vendor = text ? strtoul(text, &end, 16) : 0;
    if (vendor == 0 || *end != ':')
        return false;
    gpu->vendor_id = (uint32_t)vendor;
    gpu->device_id = (uint32_t)strtoul(end + 1, NULL, 16);
    return true;
}

/* The one that the loader goes by. */
static const char *drivers_variable(const DriverSetup *setup)
{
    return driver_setup_get(setup, "VK_DRIVER_FILES") ? "VK_DRIVER_FILES" : "VK_ICD_FILENAMES";
}

static DriverFamily family_of(const DriverSetup *setup)
{
    const char *name = fact(setup, FACT_GPU_NAME);
    uint32_t vendor = setup->gpu.vendor_id;
    if (name && vendor == VENDOR_AMD && !strstr(name, "RADV"))
        return DRIVER_AMD;
    if (name)
        return vendor == VENDOR_NVIDIA && !strstr(name, "NVK") ? DRIVER_NVIDIA : DRIVER_MESA;
    const char *files = driver_setup_get(setup, drivers_variable(setup));
    bool may_be_nvidia = (vendor == 0 || vendor == VENDOR_NVIDIA) &&
                         (files ? strstr(files, "nvidia") != NULL : path_is_folder(NVIDIA_MODULE));
    return may_be_nvidia ? DRIVER_NVIDIA : DRIVER_MESA;
}

static void choose_driver(DriverSetup *setup)
{
    const char *bits = fact(setup, FACT_BITS);
    setup->bits = bits ? strcmp(bits, "32") == 0 ? 32 : 64 : sizeof(void *) * CHAR_BIT;
    if (!parse_gpu(fact(setup, FACT_GPU), &setup->gpu) &&
        !parse_gpu(driver_setup_get(setup, "MESA_VK_DEVICE_SELECT"), &setup->gpu))
        parse_gpu(driver_setup_get(setup, "DRI_PRIME"), &setup->gpu);
    setup->family = family_of(setup);
    setup->takes_one_child = setup->family != DRIVER_MESA;
    if (setup->family != DRIVER_MESA)
        setup->doubt = "this driver keeps a cache for each program, and that it takes the replay "
                       "for the game has not been tried";
    if (fact(setup, FACT_NAME) && !driver_setup_get(setup, "MESA_PROCESS_NAME"))
        offer(setup, "MESA_DRICONF_EXECUTABLE_OVERRIDE", fact(setup, FACT_NAME), "");
}

/* An application such as Steam has its own folder in place of the home folder. Frees `path`. */
static char *outside_flatpak(char *path, const char *application)
{
    const char *home = variables_get("HOME", "/");
    if (!path_is_inside(path, home) || strstr(path, FLATPAK_DATA))
        return path;
    char *moved = alloc_format("%s" FLATPAK_DATA "%.*s%s", home, (int)strcspn(application, "/"),
                               application, path + strlen(home));
    bool is_moved = path_is_folder(moved);
    free(is_moved ? path : moved);
    return is_moved ? moved : path;
}

char *driver_setup_cache_parent(const DriverSetup *setup)
{
    static const char *const variables[][3] = {
        [DRIVER_MESA] = {"MESA_SHADER_CACHE_DIR", "MESA_GLSL_CACHE_DIR", "XDG_CACHE_HOME"},
        [DRIVER_NVIDIA] = {"__GL_SHADER_DISK_CACHE_PATH", "XDG_CACHE_HOME"},
        [DRIVER_AMD] = {"AMD_VK_PIPELINE_CACHE_PATH", "XDG_CACHE_HOME"},
    };
    const char *chosen = NULL;
    for (size_t i = 0; !chosen && i < 3 && variables[setup->family][i]; i++)
        chosen = driver_setup_get(setup, variables[setup->family][i]);
    const char *home = driver_setup_get(setup, "HOME");
    char *path = chosen ? alloc_format("%s", chosen)
                        : path_join(home ? home : variables_get("HOME", "/"), ".cache");
    const char *application = fact(setup, FACT_FLATPAK);
    return application ? outside_flatpak(path, application) : path;
}

static bool is_zero(const DriverSetup *setup, const char *name)
{
    const char *value = driver_setup_get(setup, name);
    return value && (strcmp(value, "0") == 0 || strcasecmp(value, "false") == 0);
}

/* The variable that turns the driver's cache off, or NULL. */
static const char *cache_disabler(const DriverSetup *setup)
{
    if (setup->family != DRIVER_MESA) {
        const char *name =
            setup->family == DRIVER_NVIDIA ? "__GL_SHADER_DISK_CACHE" : "AMD_VK_USE_PIPELINE_CACHE";
        return is_zero(setup, name) ? name : NULL;
    }
    const char *debug = driver_setup_get(setup, "RADV_DEBUG");
    if (debug && setup->gpu.vendor_id == VENDOR_AMD && strstr(debug, "nocache"))
        return "RADV_DEBUG";
    const char *name = "MESA_SHADER_CACHE_DISABLE";
    name = driver_setup_get(setup, name) ? name : "MESA_GLSL_CACHE_DISABLE";
    return driver_setup_is_on(setup, name) ? name : NULL;
}

/* Why the folder can be neither written nor made, as an errno value; or 0. */
static int folder_fault(const char *folder)
{
    char *path = path_join(folder, ".");
    int error = ENOENT;
    for (char *slash = NULL; error == ENOENT && (slash = strrchr(path, '/'));) {
        slash[1] = '\0';
        error = access(path, W_OK | X_OK) == 0 ? 0 : errno;
        *slash = '\0';
    }
    free(path);
    return error;
}

static char *find_obstacle(const DriverSetup *setup)
{
    const char *application = fact(setup, FACT_FLATPAK);
    const char *disabler = cache_disabler(setup);
    if (application && !flatpak_is_application(application))
        return alloc_format("what was noted of its launch is damaged; launch it once more");
    if (fact(setup, FACT_LOST))
        return alloc_format("its %s is too long to be noted", fact(setup, FACT_LOST));
    const char *drivers = drivers_variable(setup);
    if (!application && names_only_missing_drivers(drivers, driver_setup_get(setup, drivers)))
        return alloc_format("%s=%s names no driver that exists", drivers,
                            driver_setup_get(setup, drivers));
    if (disabler)
        return alloc_format("the driver's cache is turned off by %s=%s", disabler,
                            driver_setup_get(setup, disabler));
    if (setup->family != DRIVER_MESA && !fact(setup, FACT_IMAGE) &&
        !driver_setup_get(setup, NVIDIA_NAME))
        return alloc_format("NVIDIA's driver names its cache after the game's executable, which is "
                            "not known; launch the game once with `spvcache run`");
    char *folder = driver_setup_cache_parent(setup);
    int error = application ? 0 : folder_fault(folder);
    char *obstacle = error == 0 ? NULL
                                : alloc_format("the driver cannot keep its cache in %s: %s", folder,
                                               strerror(error));
    free(folder);
    return obstacle;
}

DriverSetup driver_setup_open(const DriverRequest *request)
{
    DriverSetup setup = {.keeps_callers_layers = !request->is_launching};
    if (request->environment.size > 0)
        follow(&setup, request);
    else
        guess(&setup, request);
    choose_driver(&setup);
    setup.obstacle = find_obstacle(&setup);
    return setup;
}

void driver_setup_close(DriverSetup *setup)
{
    free(setup->obstacle);
    word_list_free(&setup->variables);
    word_list_free(&setup->facts);
}

static bool files_are_unchanged(const DriverSetup *setup)
{
    for (size_t i = 0; i < setup->facts.count; i++) {
        const char *entry = setup->facts.words[i];
        if (strncmp(entry, FACT_FILE "=", sizeof FACT_FILE) == 0 &&
            !environment_file_is_unchanged(entry + sizeof FACT_FILE))
            return false;
    }
    return true;
}

const char *driver_setup_mismatch(const DriverSetup *setup, const ReplayDriver *found)
{
    char uuid[2 * sizeof found->cache_uuid + 1];
    for (size_t i = 0; i < sizeof found->cache_uuid; i++)
        sprintf(&uuid[2 * i], "%02x", found->cache_uuid[i]);
    const char *games = fact(setup, FACT_UUID);
    bool is_same_gpu =
        found->vendor_id == setup->gpu.vendor_id && found->device_id == setup->gpu.device_id;
    if (!games || strcmp(games, uuid) == 0 || !is_same_gpu || !files_are_unchanged(setup))
        return NULL;
    return "the driver had other settings in the game, such as those of a driconf rule that goes "
           "by the executable's SHA-1; set the rule's options as variables when launching the game";
}
