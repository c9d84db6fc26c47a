/* Whether a game in Steam's container, pressure-vessel, would reach the layer and the daemon. */
#include "tools/steam/steam.h"
#include "recording/environment.h"
#include "tools/run/manifest.h"

#include "tools/common/path.h"
#include "tools/common/variables.h"
#include "tools/doctor/checks.h"
#include "tools/run/container.h"
#include "tools/steam/vdf.h"

#include <stdlib.h>
#include <string.h>

#define LAUNCH_OPTION "spvcache run -- %command%"
#define SHARED_FOLDERS "PRESSURE_VESSEL_FILESYSTEMS_RW"

typedef struct SteamCheck {
    Findings *findings;
    const char *socket_folder;
    bool is_hidden; /* that folder, unless it is shared on purpose */
    bool is_shared; /* by this environment, which Steam presumably has too */
    size_t games;   /* whose launch options are right */
} SteamCheck;

static void check_launch_options(const VdfPair *pair, void *context)
{
    SteamCheck *check = context;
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
    else if (!wraps && check->is_hidden && !check->is_shared && !strstr(options, SHARED_FOLDERS))
        fault = "turn the layer on, but the container hides the daemon's socket from it";
    check->games += !fault;
    if (fault) {
        findings_add(check->findings, FINDING_PROBLEM, "the launch options '%s' %s", options,
                     fault);
        findings_fix(check->findings, "in that game's properties, change them to %s",
                     LAUNCH_OPTION);
    } else if (is_implicit) {
        findings_add(check->findings, FINDING_NOTE,
                     "with the launch options '%s', the container may put Fossilize below the "
                     "layer, which then leaves all shaders alone",
                     options);
        findings_fix(check->findings,
                     "change them to %s, or in Flatpak's Steam to VK_INSTANCE_LAYERS=" LAYER_NAME
                     " %%command%%",
                     LAUNCH_OPTION);
    }
}

static void check_games(SteamCheck *check, const SteamPaths *libraries)
{
    for (size_t i = 0; i < libraries->count; i++) {
        glob_t files = path_glob(libraries->paths[i], "userdata/*/config/localconfig.vdf");
        for (size_t file = 0; file < files.gl_pathc; file++)
            vdf_read(files.gl_pathv[file], check_launch_options, check);
        globfree(&files);
    }
}

static void check_environment(const SteamCheck *check)
{
    Findings *findings = check->findings;
    const char *folder = check->socket_folder;
    /* The container has the host's /dev. */
    bool in_memory = strcmp(folder, "/dev/shm") == 0 || path_is_inside(folder, "/dev/shm");
    if (strchr(folder, ':') || (container_reserves(folder) && !in_memory)) {
        findings_add(findings, FINDING_PROBLEM,
                     "the container cannot be given the socket's folder, %s", folder);
        findings_fix(findings, "set SPVCACHE_SOCKET to a path with no colon under /run, /tmp or ~");
    } else if (strcmp(variables_get("SPVCACHE", ""), "1") == 0 && check->is_hidden &&
               !check->is_shared) {
        findings_add(findings, FINDING_PROBLEM,
                     "SPVCACHE=1 turns the layer on for all games, but the container hides %s",
                     folder);
        findings_fix(findings, "add that folder to " SHARED_FOLDERS " where you set SPVCACHE=1");
    }
    if (strcmp(variables_get("PRESSURE_VESSEL_IMPORT_VULKAN_LAYERS", ""), "0") == 0) {
        findings_add(findings, FINDING_PROBLEM, "the container is told to import no Vulkan layers");
        findings_fix(findings, "run: unset PRESSURE_VESSEL_IMPORT_VULKAN_LAYERS");
    }
}

static void check_from_outside(Findings *findings, const char *socket, const SteamPaths *libraries)
{
    const char *folder = findings_keep(findings, path_parent(socket));
    SteamCheck check = {
        .findings = findings,
        .socket_folder = folder,
        .is_hidden = path_is_inside(socket, "/run") || path_is_inside(socket, "/var"),
        .is_shared = variables_lists_folder(variables_get(SHARED_FOLDERS, ""), folder),
    };
    size_t before = findings->count;
    check_environment(&check);
    check_games(&check, libraries);
    if (findings->count == before)
        findings_add(findings, FINDING_OK,
                     "the container can be given %s; games with the launch option %s: %zu", folder,
                     LAUNCH_OPTION, check.games);
}

static void check_from_inside(Findings *findings, const DaemonFacts *daemon)
{
    if (daemon->answered) {
        findings_add(findings, FINDING_OK, "this is Steam's container, and it reaches the daemon");
        return;
    }
    findings_add(findings, FINDING_PROBLEM, "this is Steam's container, and it reaches no daemon");
    findings_fix(findings, "set the game's launch options to %s", LAUNCH_OPTION);
}

void doctor_check_steam(Findings *findings, const DaemonFacts *daemon)
{
    findings->check = "steam";
    Steam steam = steam_find(UINT32_MAX); /* the libraries alone: no application has this id */
    if (path_is_folder(STEAM_CONTAINER_MARK))
        check_from_inside(findings, daemon);
    else if (steam.libraries.count == 0)
        findings_add(findings, FINDING_OK, "Steam is not installed");
    else if (daemon->socket)
        check_from_outside(findings, daemon->socket, &steam.libraries);
    for (size_t i = 0; i < steam.fault_count; i++) {
        findings_add(findings, FINDING_NOTE, "'warm --steam' may miss a library of %s: %s",
                     steam.faults[i].file, steam.faults[i].cause);
        findings_fix(findings, "add the libraries again in Steam's settings, under Storage");
    }
    steam_free(&steam);
}
