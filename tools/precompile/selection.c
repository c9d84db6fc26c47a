#include "tools/precompile/selection.h"

#include "settings/settings.h"
#include "tools/common/alloc.h"
#include "tools/common/path.h"
#include "tools/common/text.h"
#include "tools/launches/history.h"
#include "tools/precompile/archives.h"
#include "tools/recordings/moves.h"
#include "tools/steam/steam.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void add_target(Selection *selection, const Target *target)
{
    selection->targets = alloc_room(selection->targets, selection->count, sizeof *target);
    selection->targets[selection->count++] = *target;
}

static void add_game(Selection *selection, const GameRecording *recording, bool is_launching)
{
    for (size_t i = 0; i < selection->count; i++)
        if (selection->targets[i].recording == recording)
            return;
    Target target = target_of_game(recording, is_launching);
    add_target(selection, &target);
}

static bool is_turned_off(const Game *game)
{
    Settings settings;
    settings_load(&settings, &(SettingsRequest){.game = game->name, .steam_id = game->steam_id});
    const Setting *disable = &settings.values[SETTING_DISABLE];
    return disable->origin == SETTING_FROM_FILE && disable->number == SETTING_YES;
}

typedef bool GameTest(const Game *game, const char *word);

static bool has_in_name(const Game *game, const char *word)
{
    return *word != '\0' && strcasestr(game->name, word) != NULL;
}

static bool add_games(Selection *selection, GameTest *fits, const char *word)
{
    bool found = false;
    for (size_t i = 0; i < selection->library.count; i++) {
        const Game *game = &selection->library.games[i].game;
        if (fits ? !fits(game, word)
                 : recording_is_superseded(&selection->library, &selection->library.games[i]))
            continue;
        found = true;
        /* Without the layer it would ask for other shaders than a child gives the driver. */
        if (!is_turned_off(game)) {
            add_game(selection, &selection->library.games[i], false);
        } else if (fits) {
            text_complain("spvcache is turned off for %s in the configuration file", game->name);
            selection->failed = true;
        }
    }
    return found;
}

/* A folder may well have a game's name. A file that is named was meant as an archive. */
static void add_input(Selection *selection, Archives *archives, const char *word)
{
    if (add_games(selection, game_is_called, word))
        return;
    FozProblem problem;
    const char *fault = archives_add_path(archives, word, &problem);
    struct stat file;
    bool is_file = stat(word, &file) == 0 && !S_ISDIR(file.st_mode);
    if (!fault || (!is_file && add_games(selection, has_in_name, word)))
        return;
    text_complain("'%s' is no recorded game, and no archive: %s; 'spvcache list --recordings' "
                  "shows the games",
                  word, fault);
    selection->failed = true;
}

static Game steam_game_of(const char *folder)
{
    Game game = {.steam_id = settings_parse_steam_id(path_name(folder))};
    char *name = game.steam_id != 0 ? steam_app_name(game.steam_id) : NULL;
    snprintf(game.name, sizeof game.name, "%s", name ? name : "application");
    free(name);
    return game;
}

/* Takes over the set. */
static void add_archives(Selection *selection, ArchiveSet set)
{
    char *state = history_folder();
    char *folder = path_join(state ? state : "/nonexistent", "archives");
    Target target = target_of_archives(set.paths, set.count, folder);
    Game game = set.steam_folder ? steam_game_of(set.steam_folder) : (Game){0};
    if (game.steam_id != 0) {
        /* Not the bare name: the game may ask for more than its archives have. */
        snprintf(target.game.name, sizeof target.game.name, "Steam's archives of %.200s",
                 game.name);
        target.game.steam_id = game.steam_id;
    }
    if (game.steam_id != 0 && is_turned_off(&game)) {
        text_complain("left out %s, for which spvcache is turned off", game.name);
        target_free(&target);
    } else {
        add_target(selection, &target);
    }
    free(set.steam_folder);
    free(folder);
    free(state);
}

static int compare_latest_first(const void *first, const void *second)
{
    uint64_t a = ((const Target *)first)->played_ms;
    uint64_t b = ((const Target *)second)->played_ms;
    return (a < b) - (a > b);
}

static void add_last_launches(Selection *selection)
{
    if (selection->count == 0)
        return;
    History history = history_read_by_program();
    for (Target *target = selection->targets; target < selection->targets + selection->count;
         target++) {
        for (size_t i = 0; i < history.count; i++) {
            const Launch *launch = &history.games[i].last;
            if (!game_is_same(&history.games[i].game, &target->game))
                continue;
            target->played_ms = launch->started_ms;
            target->unrecorded =
                launch->counts.of[TALLY_RECORD_DROPPED] + launch->counts.of[TALLY_RECORD_UNSAVED] +
                launch->counts.of[TALLY_RECORD_NO_CODE] + launch->counts.of[TALLY_RECORD_UNKNOWN];
        }
    }
    free(history.games);
    qsort(selection->targets, selection->count, sizeof(Target), compare_latest_first);
}

static Selection select_game(const Game *game, bool is_launching)
{
    Selection selection = {.library = library_read()};
    const GameRecording *recording = game ? library_find(&selection.library, game) : NULL;
    if (recording && !is_turned_off(game))
        add_game(&selection, recording, is_launching);
    for (size_t i = 0; is_launching && i < selection.library.count; i++) {
        const GameRecording *each = &selection.library.games[i];
        if (game_is_inside(&each->game, game) && !is_turned_off(&each->game))
            add_game(&selection, each, is_launching);
    }
    if (!game)
        add_games(&selection, NULL, NULL);
    add_last_launches(&selection);
    return selection;
}

Selection selection_of_game(const Game *game)
{
    return select_game(game, false);
}

Selection selection_make(const PrecompileSettings *settings)
{
    if (settings->input_count == 0 && !settings->steam)
        return select_game(settings->launch, settings->launch != NULL);
    Selection selection = {.library = library_read()};
    Archives archives = {0};
    if (settings->input_count == 0)
        archives_add_steam(&archives, STEAM_ALL_APPS);
    for (size_t i = 0; i < settings->input_count; i++) {
        if (settings->steam)
            archives_add_steam(&archives, settings_parse_steam_id(settings->inputs[i]));
        else
            add_input(&selection, &archives, settings->inputs[i]);
    }
    add_last_launches(&selection);
    for (size_t i = 0; i < archives.count; i++)
        add_archives(&selection, archives.sets[i]);
    selection.failed |= archives.failed;
    free(archives.sets);
    return selection;
}

void selection_free(Selection *selection)
{
    for (size_t i = 0; i < selection->count; i++)
        target_free(&selection->targets[i]);
    free(selection->targets);
    library_free(&selection->library);
}
