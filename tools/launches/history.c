/* A lock on the folder keeps a launch from being read or added twice while it changes files. */
#include "tools/launches/history.h"

#include "base/file.h"
#include "base/hash.h"
#include "tools/common/alloc.h"
#include "tools/common/path.h"
#include "tools/common/text.h"
#include "tools/common/variables.h"
#include "tools/launches/processes.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define GAME_FILES "game-*.json"
#define LAUNCH_FILES "launch-*.json"

char *history_folder(void)
{
    const char *state = variables_get("XDG_STATE_HOME", "");
    const char *home = variables_get("HOME", "");
    if (*state == '/')
        return path_join(state, "spvcache");
    return *home == '/' ? path_join(home, ".local/state/spvcache") : NULL;
}

/* A name is the user's text, so only its hash goes into a path. */
static char *game_path(const char *launch_file, const Game *game)
{
    uint64_t hash = hash_bytes(game->steam_id, game->name, strlen(game->name));
    Game lasting = game_in_any_mount(game);
    char name[32];
    snprintf(name, sizeof name, "game-%016" PRIx64 ".json",
             hash_bytes(hash, lasting.program, strlen(lasting.program)));
    return path_sibling(launch_file, name);
}

static char *launch_path(const char *folder, uint64_t id)
{
    return alloc_format("%s/launch-%" PRIu64 ".json", folder, id);
}

/* Returns a descriptor, which lets go of the lock when it is closed, or -1. */
static int lock_folder(const char *folder, int kind)
{
    int fd = folder ? open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (fd >= 0)
        flock(fd, kind);
    return fd;
}

/* With no tally, as after a restart of the machine, the counts are those that were last saved. */
static RecordState read_launch(const char *path, GameRecord *record)
{
    RecordState state = record_read(path, record);
    if (state == RECORD_READ) {
        Launch *launch = &record->last;
        bool has_processes = processes_remain(launch->id);
        launch->running = tally_file_read(launch->id, &launch->counts) && has_processes;
        record->total = launch->counts;
    }
    return state;
}

/* Launchers and Wine start many programs that only look at the GPU. */
static bool is_of_a_game(const Launch *launch)
{
    return !launch->is_guessed || launch->counts.of[TALLY_PIPELINES] > 0;
}

typedef bool GameComparison(const Game *first, const Game *second);

static void add_record(History *history, const GameRecord *record, GameComparison *is_same)
{
    for (size_t i = 0; i < history->count; i++) {
        if (is_same(&history->games[i].game, &record->game)) {
            record_merge(&history->games[i], record);
            return;
        }
    }
    history->games = alloc_room(history->games, history->count, sizeof *record);
    history->games[history->count++] = *record;
}

static void add_files(History *history, const char *folder, const char *pattern,
                      RecordState (*read_file)(const char *path, GameRecord *record),
                      GameComparison *is_same)
{
    glob_t files = path_glob(folder, pattern);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        GameRecord record;
        RecordState state = read_file(files.gl_pathv[i], &record);
        if (state == RECORD_READ && is_of_a_game(&record.last))
            add_record(history, &record, is_same);
        else if (state != RECORD_READ && state != RECORD_ABSENT)
            text_complain("warning: %s is %s", files.gl_pathv[i],
                          state == RECORD_NEWER ? "of a newer release" : "damaged");
    }
    globfree(&files);
}

static int compare_latest_first(const void *first, const void *second)
{
    uint64_t a = ((const GameRecord *)first)->last.started_ms;
    uint64_t b = ((const GameRecord *)second)->last.started_ms;
    return (a < b) - (a > b);
}

static History read_history(GameComparison *is_same)
{
    History history = {0};
    char *folder = history_folder();
    int lock = lock_folder(folder, LOCK_SH);
    if (lock >= 0) {
        add_files(&history, folder, GAME_FILES, record_read, is_same);
        add_files(&history, folder, LAUNCH_FILES, read_launch, is_same);
        close(lock);
    } else if (folder && errno != ENOENT) {
        text_complain("warning: cannot read %s: %s", folder, strerror(errno));
    }
    free(folder);
    if (history.count > 0)
        qsort(history.games, history.count, sizeof *history.games, compare_latest_first);
    return history;
}

History history_read(void)
{
    return read_history(game_has_same_name);
}

static bool is_same_in_any_mount(const Game *first, const Game *second)
{
    Game one = game_in_any_mount(first);
    Game other = game_in_any_mount(second);
    return game_is_same(&one, &other);
}

History history_read_by_program(void)
{
    return read_history(is_same_in_any_mount);
}

bool history_find_running(Game *game)
{
    char *folder = history_folder();
    if (!folder)
        return false;
    glob_t files = path_glob(folder, LAUNCH_FILES);
    bool found = false;
    for (size_t i = 0; i < files.gl_pathc && !found; i++) {
        GameRecord record;
        found = read_launch(files.gl_pathv[i], &record) == RECORD_READ && record.last.running &&
                record.last.id != processes_own_id();
        if (found)
            *game = record.game;
    }
    globfree(&files);
    free(folder);
    return found;
}

GameRecord history_sum(const History *history)
{
    GameRecord sum = {0};
    for (size_t i = 0; i < history->count; i++) {
        sum.launches += history->games[i].launches;
        launch_counts_add(&sum.total, &history->games[i].total);
    }
    return sum;
}

static int write_launch(const char *path, const Game *game, const Launch *launch)
{
    return record_write(path, &(GameRecord){*game, *launch, .launches = 1, launch->counts});
}

/* It takes no lock, so that nothing can hold up the start of a game. */
int history_add_launch(const char *folder, const Game *game, const Launch *launch)
{
    char *path = launch_path(folder, launch->id);
    int error = file_make_folders(folder, S_IRWXU); /* what somebody plays is private */
    if (error == 0)
        error = write_launch(path, game, launch);
    free(path);
    return error;
}

void history_update_launch(const char *folder, const Game *game, const Launch *launch)
{
    int lock = lock_folder(folder, LOCK_EX);
    if (lock < 0)
        return;
    char *path = launch_path(folder, launch->id);
    if (access(path, F_OK) == 0) /* else it has been merged, or the user has removed it */
        write_launch(path, game, launch);
    free(path);
    close(lock);
}

bool history_launch_is_of(uint64_t launch_id, const Game *game)
{
    char *folder = history_folder();
    char *path = folder ? launch_path(folder, launch_id) : NULL;
    GameRecord record;
    bool is = path && record_read(path, &record) == RECORD_READ && game_is_same(&record.game, game);
    free(path);
    free(folder);
    return is;
}

/* A damaged file is replaced. That of a newer release is left alone, and the launch forgotten. */
static bool add_to_game(const char *launch_file, const GameRecord *launch)
{
    char *path = game_path(launch_file, &launch->game);
    GameRecord record = {.game = launch->game};
    bool done = record_read(path, &record) == RECORD_NEWER;
    record_merge(&record, launch);
    done = done || record_write(path, &record) == 0;
    free(path);
    return done;
}

static bool merge_if_ended(const char *path)
{
    GameRecord launch;
    RecordState state = read_launch(path, &launch);
    bool merged = state == RECORD_READ && !launch.last.running &&
                  (!is_of_a_game(&launch.last) || add_to_game(path, &launch));
    if (merged)
        tally_file_remove(launch.last.id);
    if (merged || state == RECORD_DAMAGED)
        unlink(path);
    return true;
}

/* True if `change` is true for each file. */
static bool change_files(const char *folder, const char *pattern, bool (*change)(const char *path))
{
    int lock = lock_folder(folder, LOCK_EX);
    if (lock < 0)
        return true;
    bool done = true;
    glob_t files = path_glob(folder, pattern);
    for (size_t i = 0; i < files.gl_pathc; i++)
        done = change(files.gl_pathv[i]) && done;
    globfree(&files);
    close(lock);
    return done;
}

void history_merge_ended(const char *folder)
{
    change_files(folder, LAUNCH_FILES, merge_if_ended);
}

static bool zero_game(const char *path)
{
    GameRecord record;
    if (record_read(path, &record) != RECORD_READ)
        return true;
    int error = record_write(path, &(GameRecord){.game = record.game, .last = record.last});
    return error == 0 || text_complain("cannot write %s: %s", path, strerror(error));
}

bool history_zero(void)
{
    char *folder = history_folder();
    history_merge_ended(folder);
    bool done = change_files(folder, GAME_FILES, zero_game);
    free(folder);
    return done;
}
