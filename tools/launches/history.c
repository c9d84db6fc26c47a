/* A lock on the folder keeps a launch from being read or added twice while it changes files. */
#include "tools/launches/history.h"

#include "base/alloc.h"
#include "base/output.h"
#include "base/path.h"
#include "base/text.h"
#include "clients/layer/hash.h"
#include "tools/common/variables.h"
#include "tools/launches/processes.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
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
static char *game_path(const char *folder, const Game *game)
{
    return alloc_format("%s/game-%016" PRIx64 ".json", folder,
                        hash_bytes(game->steam_id, game->name, strlen(game->name)));
}

static char *launch_path(const char *folder, uint64_t id)
{
    return alloc_format("%s/launch-%" PRIu64 ".json", folder, id);
}

/* Closing it lets go of the lock. */
static DIR *open_locked(const char *folder, int lock)
{
    DIR *files = folder ? opendir(folder) : NULL;
    if (files)
        flock(dirfd(files), lock);
    return files;
}

/* Steps to the next file with such a name, and frees the path before. Start with NULL. */
static bool next_path(DIR *files, const char *folder, const char *pattern, char **path)
{
    if (!*path)
        rewinddir(files);
    free(*path);
    const struct dirent *entry = readdir(files);
    while (entry && fnmatch(pattern, entry->d_name, 0) != 0)
        entry = readdir(files);
    *path = entry ? path_join(folder, entry->d_name) : NULL;
    return entry != NULL;
}

/* With no tally, as after a restart of the machine, the counts are those that were last saved. */
static RecordState read_launch(const char *path, GameRecord *record)
{
    RecordState state = record_read(path, record);
    if (state == RECORD_READ) {
        Launched *launch = &record->last;
        bool has_processes = processes_remain(launch->id);
        launch->running = tally_file_read(launch->id, &launch->counts) && has_processes;
        record->total = launch->counts;
    }
    return state;
}

static bool is_usable(const char *path, RecordState state)
{
    if (state == RECORD_DAMAGED || state == RECORD_NEWER)
        text_complain("warning: %s is %s", path,
                      state == RECORD_NEWER ? "of a newer release" : "damaged");
    return state == RECORD_READ;
}

static void add_record(History *history, const GameRecord *record)
{
    for (size_t i = 0; i < history->count; i++) {
        if (game_is_same(&history->games[i].game, &record->game)) {
            record_merge(&history->games[i], record);
            return;
        }
    }
    history->games = alloc_room(history->games, history->count, sizeof *record);
    history->games[history->count++] = *record;
}

static int compare_latest_first(const void *first, const void *second)
{
    uint64_t a = ((const GameRecord *)first)->last.started_ms;
    uint64_t b = ((const GameRecord *)second)->last.started_ms;
    return (a < b) - (a > b);
}

History history_read(void)
{
    History history = {0};
    char *folder = history_folder();
    DIR *files = open_locked(folder, LOCK_SH);
    if (folder && !files && errno != ENOENT)
        text_complain("warning: cannot read %s: %s", folder, strerror(errno));
    GameRecord record;
    for (char *path = NULL; files && next_path(files, folder, GAME_FILES, &path);)
        if (is_usable(path, record_read(path, &record)))
            add_record(&history, &record);
    for (char *path = NULL; files && next_path(files, folder, LAUNCH_FILES, &path);)
        if (is_usable(path, read_launch(path, &record)))
            add_record(&history, &record);
    if (files)
        closedir(files);
    free(folder);
    if (history.count > 0)
        qsort(history.games, history.count, sizeof record, compare_latest_first);
    return history;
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

static int write_launch(const char *path, const Game *game, const Launched *launch)
{
    return record_write(path, &(GameRecord){*game, *launch, .launches = 1, launch->counts});
}

/* It takes no lock, so that nothing can hold up the start of a game. */
int history_add_launch(const char *folder, const Game *game, const Launched *launch)
{
    mode_t mask = umask(077); /* what somebody plays is private */
    char *path = launch_path(folder, launch->id);
    int error = output_make_folder(folder);
    if (error == 0)
        error = write_launch(path, game, launch);
    free(path);
    umask(mask);
    return error;
}

void history_update_launch(const char *folder, const Game *game, const Launched *launch)
{
    DIR *files = open_locked(folder, LOCK_EX);
    if (!files)
        return;
    char *path = launch_path(folder, launch->id);
    if (access(path, F_OK) == 0) /* else it has been merged, or the user has removed it */
        write_launch(path, game, launch);
    free(path);
    closedir(files);
}

/* A damaged file is replaced. That of a newer release is left alone, and the launch forgotten. */
static bool add_to_game(const char *folder, const GameRecord *launch)
{
    char *path = game_path(folder, &launch->game);
    GameRecord record = {.game = launch->game};
    bool done = record_read(path, &record) == RECORD_NEWER;
    record_merge(&record, launch);
    done = done || record_write(path, &record) == 0;
    free(path);
    return done;
}

static void merge_ended(DIR *files, const char *folder)
{
    for (char *path = NULL; next_path(files, folder, LAUNCH_FILES, &path);) {
        GameRecord launch;
        RecordState state = read_launch(path, &launch);
        bool merged = state == RECORD_READ && !launch.last.running && add_to_game(folder, &launch);
        if (merged)
            tally_file_remove(launch.last.id);
        if (merged || state == RECORD_DAMAGED)
            unlink(path);
    }
}

void history_merge_ended(const char *folder)
{
    DIR *files = open_locked(folder, LOCK_EX);
    if (files) {
        merge_ended(files, folder);
        closedir(files);
    }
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
    DIR *files = open_locked(folder, LOCK_EX);
    bool done = true;
    if (files) {
        merge_ended(files, folder);
        for (char *path = NULL; next_path(files, folder, GAME_FILES, &path);)
            done = zero_game(path) && done;
        closedir(files);
    }
    free(folder);
    return done;
}
