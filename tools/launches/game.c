/* Each source of a name is tried in turn, the most telling first. */
#include "tools/launches/game.h"

#include "settings/settings.h"
#include "tools/common/alloc.h"
#include "tools/common/path.h"
#include "tools/common/text.h"
#include "tools/common/variables.h"
#include "tools/flatpak/flatpak.h"
#include "tools/steam/steam.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Programs that only start another. The first kind has "--" before it. */
static const char *const wrappers_with_options[] = {
    "reaper",    "steam-launch-wrapper", "_v2-entry-point", "scout-on-soldier-entry-point-v2",
    "gamescope", "pressure-vessel-*",    "spvcache",        NULL};
static const char *const wrappers[] = {
    "env",       "sh",          "bash",         "nice",     "nohup",     "setsid",
    "taskset",   "timeout",     "gamemoderun",  "mangohud", "prime-run", "obs-gamecapture",
    "python",    "python[23]*", "java",         "mono",     "dotnet",    "flatpak",
    "wine",      "wine64",      "proton",       "umu-run",  "steam-run", "start",
    "start.exe", "explorer",    "explorer.exe", "cmd.exe",  "run",       "waitforexitandrun",
    NULL};

static const char *const windows_programs[] = {"?*.exe", "?*.bat", "?*.lnk", NULL};

static bool matches_any(const char *const *patterns, const char *text)
{
    while (*patterns && fnmatch(*patterns, text, FNM_CASEFOLD) != 0)
        patterns++;
    return *patterns != NULL;
}

static const char *windows_program(char *const *command)
{
    for (; *command; command++) {
        const char *name = path_name_on_any_system(*command);
        if (matches_any(windows_programs, name) && !matches_any(wrappers, name))
            return *command;
    }
    return NULL;
}

static bool is_option_or_value(const char *word)
{
    return *word == '-' || word[strspn(word, "0123456789.,-")] == '\0' ||
           word[strcspn(word, "=/")] == '=';
}

static char *const *skip_options(char *const *wrapper)
{
    for (char *const *word = wrapper; *word; word++)
        if (strcmp(*word, "--") == 0)
            return word;
    return wrapper;
}

/* The first word that names no wrapper, or else the last wrapper. */
static const char *unix_program(char *const *command)
{
    const char *program = "";
    for (char *const *word = command; *word; word++) {
        bool is_script =
            strcmp(*word, "-c") == 0 && strcmp(path_name_on_any_system(program), "taskset") != 0;
        if (is_script)
            break;
        if (word != command && is_option_or_value(*word))
            continue;
        program = *word;
        const char *name = path_name_on_any_system(program);
        if (matches_any(wrappers_with_options, name))
            word = skip_options(word);
        else if (!matches_any(wrappers, name))
            break;
    }
    return program;
}

/* Heroic's and umu's names are those of a store's catalogue, and often just numbers. */
static const char *catalogue_name(void)
{
    const char *umu = variables_get("GAMEID", "0");
    bool has_umu =
        strcmp(umu, "0") != 0 && strcmp(umu, "umu-0") != 0 && strcmp(umu, "umu-default") != 0;
    return variables_get("HEROIC_APP_NAME", has_umu ? umu : NULL);
}

/* False if nothing but the name of a native program was to be had. */
static bool identify(char *const *command, Game *game)
{
    *game = (Game){.steam_id = settings_steam_id()};
    char *steam_name = game->steam_id != 0 ? steam_app_name(game->steam_id) : NULL;
    const char *name = variables_get("SPVCACHE_APP", steam_name);
    if (!name && getenv("LUTRIS_GAME_UUID"))
        name = variables_get("GAME_NAME", NULL);
    const char *program = name ? NULL : windows_program(command);
    bool is_named = name || program || (name = catalogue_name());
    if (!is_named)
        program = unix_program(command);
    snprintf(game->name, sizeof game->name, "%s", name ? name : path_name_on_any_system(program));
    free(steam_name);
    /* Many games are called game.exe or start.sh. A Windows path is taken as it is. */
    if (program && game->steam_id == 0 && !realpath(program, game->program))
        snprintf(game->program, sizeof game->program, "%s", strpbrk(program, "/\\") ? program : "");
    return is_named || game->steam_id != 0;
}

Game game_identify(char *const *command)
{
    Game game;
    identify(command, &game);
    return game;
}

static void copy_variables(const char *const *names, char *const *variables)
{
    for (; *names; names++) {
        unsetenv(*names);
        size_t length = strlen(*names);
        for (char *const *each = variables; *each; each++)
            if (strncmp(*each, *names, length) == 0 && (*each)[length] == '=')
                setenv(*names, *each + length + 1, 0);
    }
}

/* The application leads the program, so that no sandbox can add to the recording of a game outside
 * it. All that give a Steam id share its recording, so only Steam may. */
bool game_identify_in_flatpak(const char *application, char *const *variables, char *const *command,
                              Game *game)
{
    static const char *const names[] = {"SPVCACHE_APP",    "LUTRIS_GAME_UUID", "GAME_NAME",
                                        "HEROIC_APP_NAME", "GAMEID",           NULL};
    static const char *const steams[] = {"SteamAppId", "STEAM_COMPAT_APP_ID", NULL};
    char *id = alloc_text(application, strcspn(application, "/"));
    copy_variables(names, variables);
    copy_variables(steams, strcmp(id, FLATPAK_STEAM) == 0 ? variables : (char *[]){NULL});
    bool is_game = identify(command, game);
    char *program = alloc_format("%s:%s", id, game->program);
    snprintf(game->program, sizeof game->program, "%s", program);
    free(program);
    free(id);
    return is_game;
}

bool game_is_inside(const Game *game, const Game *launcher)
{
    size_t length = strlen(launcher->name);
    return strncmp(game->program, launcher->name, length) == 0 && game->program[length] == ':';
}

bool game_has_same_name(const Game *first, const Game *second)
{
    return first->steam_id == second->steam_id && strcmp(first->name, second->name) == 0;
}

bool game_is_same(const Game *first, const Game *second)
{
    return game_has_same_name(first, second) && strcmp(first->program, second->program) == 0;
}

Game game_in_any_mount(const Game *game)
{
    enum { RANDOM_LETTERS = 6 };
    Game any = *game;
    char *mount = strstr(any.program, "/" APPIMAGE_MOUNT);
    char *name = mount ? mount + strlen("/" APPIMAGE_MOUNT) : NULL;
    char *end = name ? strchr(name, '/') : NULL;
    if (end && end - name >= RANDOM_LETTERS)
        memset(end - RANDOM_LETTERS, 'X', RANDOM_LETTERS);
    return any;
}

static bool has_program(const Game *game, const char *text)
{
    if (*game->program == '\0')
        return false;
    char *path = path_canonical(text);
    bool has = strcmp(game->program, text) == 0 || strcmp(game->program, path) == 0;
    free(path);
    return has;
}

/* People copy a name from our output, where its control characters are spelled out. */
static bool has_name(const Game *game, const char *text)
{
    char *shown = text_as_shown(game->name);
    bool has = strcasecmp(game->name, text) == 0 || strcasecmp(shown, text) == 0;
    free(shown);
    return has;
}

bool game_is_called(const Game *game, const char *text)
{
    return has_name(game, text) || has_program(game, text) ||
           (game->steam_id != 0 && game->steam_id == settings_parse_steam_id(text));
}
