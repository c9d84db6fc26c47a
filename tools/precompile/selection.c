#include "tools/precompile/selection.h"

#include "settings/settings.h"
#include "tools/common/alloc.h"
#include "tools/common/path.h"
#include "tools/common/text.h"
#include "tools/fossilize/foz.h"
#include "tools/launches/history.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct Paths {
    char **items;
    size_t count;
} Paths;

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

static bool has_program(const Game *game, const char *word)
{
    char *path = path_canonical(word);
    bool has = strcmp(game->program, path) == 0;
    free(path);
    return has;
}

static bool add_games(Selection *selection, GameTest *fits, const char *word)
{
    bool found = false;
    for (size_t i = 0; i < selection->library.count; i++) {
        const Game *game = &selection->library.games[i].game;
        if (fits && !fits(game, word))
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

/* Returns NULL if it was added, or else why not. */
static const char *add_archive(Paths *archives, const char *path, FozProblem *problem)
{
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return errno == ENOENT ? "there is no such file" : strerror(errno);
    FozKind kind = foz_identify(fd, path, problem);
    close(fd);
    if (kind != FOZ_ARCHIVE && kind != FOZ_EMPTY_FILE)
        return problem->message;
    archives->items = alloc_room(archives->items, archives->count, sizeof(char *));
    archives->items[archives->count++] = path_canonical(path);
    return NULL;
}

static const char *add_archives(Paths *archives, const char *path, FozProblem *problem)
{
    if (!path_is_folder(path))
        return add_archive(archives, path, problem);
    size_t before = archives->count;
    glob_t files = path_glob(path, "*.foz");
    for (size_t i = 0; i < files.gl_pathc; i++) {
        const char *fault = add_archive(archives, files.gl_pathv[i], problem);
        if (fault)
            text_complain("warning: %s: %s", files.gl_pathv[i], fault);
    }
    globfree(&files);
    return archives->count > before ? NULL : "the folder has no Fossilize archive";
}

static void add_input(Selection *selection, Paths *archives, const char *word)
{
    if (add_games(selection, game_is_called, word) || add_games(selection, has_program, word))
        return;
    FozProblem problem;
    const char *fault = add_archives(archives, word, &problem);
    if (!fault || add_games(selection, has_in_name, word))
        return;
    text_complain("'%s' is no recorded game, and no archive: %s; 'spvcache list --recordings' "
                  "shows the games",
                  word, fault);
    selection->failed = true;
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
    if (settings->input_count == 0)
        return select_game(settings->launch, settings->launch != NULL);
    Selection selection = {.library = library_read()};
    Paths archives = {0};
    for (size_t i = 0; i < settings->input_count; i++)
        add_input(&selection, &archives, settings->inputs[i]);
    add_last_launches(&selection);
    if (archives.count > 0) {
        char *state = history_folder();
        char *folder = path_join(state ? state : "/nonexistent", "archives");
        Target target = target_of_archives(archives.items, archives.count, folder);
        add_target(&selection, &target);
        free(folder);
        free(state);
    }
    return selection;
}

void selection_free(Selection *selection)
{
    for (size_t i = 0; i < selection->count; i++)
        target_free(&selection->targets[i]);
    free(selection->targets);
    library_free(&selection->library);
}
