/* Whether a game in Steam's container, pressure-vessel, would reach the layer and the daemon. */
#include "tools/steam/steam.h"
#include "tools/run/manifest.h"

#include "base/path.h"
#include "tools/common/variables.h"
#include "tools/doctor/doctor.h"
#include "tools/run/container.h"
#include "tools/steam/vdf.h"

#include <stdlib.h>
#include <string.h>

#define LAUNCH_OPTION "spvcache run -- %command%"
#define SHARED_FOLDERS "PRESSURE_VESSEL_FILESYSTEMS_RW"

typedef struct Survey {
    Checkup *checkup;
    const char *socket_folder;
    bool is_hidden; /* that folder, unless it is shared on purpose */
    bool is_shared; /* by this environment, which Steam presumably has too */
    size_t games;   /* whose launch options are right */
} Survey;

static void judge_launch_options(const VdfPair *pair, void *context)
{
    Survey *survey = context;
    const char *options = pair->value;
    bool wraps = strstr(options, "spvcache run") || strstr(options, "spvcache\" run") ||
                 strstr(options, "spvcache' run");
    bool is_implicit = !wraps && strstr(options, "SPVCACHE=1");
    if (strcasecmp(pair->key, "LaunchOptions") != 0 ||
        !(wraps || is_implicit || strstr(options, LAYER_NAME)))
        return;
    const char *fault = NULL;
    if (!strstr(options, "%command%"))
        fault = "lack %command%, so Steam passes them to the game as arguments";
    else if (!wraps && survey->is_hidden && !survey->is_shared && !strstr(options, SHARED_FOLDERS))
        fault = "turn the layer on, but the container hides the daemon's socket from it";
    survey->games += !fault;
    if (fault) {
        checkup_add(survey->checkup, FINDING_PROBLEM, "the launch options '%s' %s", options, fault);
        checkup_fix(survey->checkup, "in that game's properties, change them to %s", LAUNCH_OPTION);
    } else if (is_implicit) {
        checkup_add(survey->checkup, FINDING_NOTE,
                    "with the launch options '%s', the container may put Fossilize below the "
                    "layer, which then leaves all shaders alone",
                    options);
        checkup_fix(survey->checkup,
                    "change them to %s, or in Flatpak's Steam to VK_INSTANCE_LAYERS=" LAYER_NAME
                    " %%command%%",
                    LAUNCH_OPTION);
    }
}

static void survey_games(Survey *survey, const SteamPaths *libraries)
{
    for (size_t i = 0; i < libraries->count; i++) {
        const char **files =
            checkup_glob(survey->checkup, libraries->paths[i], "userdata/*/config/localconfig.vdf");
        for (const char **file = files; *file; file++)
            vdf_read(*file, judge_launch_options, survey);
        free(files);
    }
}

static void check_environment(const Survey *survey)
{
    Checkup *checkup = survey->checkup;
    const char *folder = survey->socket_folder;
    /* The container has the host's /dev. */
    bool in_memory = strcmp(folder, "/dev/shm") == 0 || path_is_inside(folder, "/dev/shm");
    if (strchr(folder, ':') || (container_reserves(folder) && !in_memory)) {
        checkup_add(checkup, FINDING_PROBLEM,
                    "the container cannot be given the socket's folder, %s", folder);
        checkup_fix(checkup, "set SPVCACHE_SOCKET to a path with no colon under /run, /tmp or ~");
    } else if (strcmp(variables_get("SPVCACHE", ""), "1") == 0 && survey->is_hidden &&
               !survey->is_shared) {
        checkup_add(checkup, FINDING_PROBLEM,
                    "SPVCACHE=1 turns the layer on for all games, but the container hides %s",
                    folder);
        checkup_fix(checkup, "add that folder to " SHARED_FOLDERS " where you set SPVCACHE=1");
    }
    if (strcmp(variables_get("PRESSURE_VESSEL_IMPORT_VULKAN_LAYERS", ""), "0") == 0) {
        checkup_add(checkup, FINDING_PROBLEM, "the container is told to import no Vulkan layers");
        checkup_fix(checkup, "run: unset PRESSURE_VESSEL_IMPORT_VULKAN_LAYERS");
    }
}

static void check_from_outside(Checkup *checkup, const char *socket, const SteamPaths *libraries)
{
    const char *folder = checkup_keep(checkup, path_parent(socket));
    Survey survey = {
        .checkup = checkup,
        .socket_folder = folder,
        .is_hidden = path_is_inside(socket, "/run") || path_is_inside(socket, "/var"),
        .is_shared = variables_lists_folder(variables_get(SHARED_FOLDERS, ""), folder),
    };
    size_t before = checkup->count;
    check_environment(&survey);
    survey_games(&survey, libraries);
    if (checkup->count == before)
        checkup_add(checkup, FINDING_OK,
                    "the container can be given %s; games with the launch option %s: %zu", folder,
                    LAUNCH_OPTION, survey.games);
}

static void check_from_inside(Checkup *checkup, const DaemonFacts *daemon)
{
    if (daemon->answered) {
        checkup_add(checkup, FINDING_OK, "this is Steam's container, and it reaches the daemon");
        return;
    }
    checkup_add(checkup, FINDING_PROBLEM, "this is Steam's container, and it reaches no daemon");
    checkup_fix(checkup, "set the game's launch options to %s", LAUNCH_OPTION);
}

void doctor_check_steam(Checkup *checkup, const DaemonFacts *daemon)
{
    checkup->check = "steam";
    Steam steam = steam_find(UINT32_MAX); /* the libraries alone: no application has this id */
    if (path_is_folder("/run/pressure-vessel"))
        check_from_inside(checkup, daemon);
    else if (steam.libraries.count == 0)
        checkup_add(checkup, FINDING_OK, "Steam is not installed");
    else if (daemon->socket)
        check_from_outside(checkup, daemon->socket, &steam.libraries);
    for (size_t i = 0; i < steam.fault_count; i++) {
        checkup_add(checkup, FINDING_NOTE, "'warm --steam' may miss a library of %s: %s",
                    steam.faults[i].file, steam.faults[i].cause);
        checkup_fix(checkup, "add the libraries again in Steam's settings, under Storage");
    }
    steam_free(&steam);
}
