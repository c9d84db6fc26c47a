/* Ties a launch's processes, its tally and its file together. */
#include "tools/launches/active.h"

#include "tools/common/text.h"
#include "tools/launches/history.h"
#include "tools/launches/processes.h"
#include "tools/launches/shared_files.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

static uint64_t milliseconds_since_1970(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

static char *add_to_history(const ActiveLaunch *active)
{
    char *folder = history_folder();
    if (!folder) {
        text_complain("warning: this launch is not recorded, for want of HOME");
        return NULL;
    }
    int error = history_add_launch(folder, &active->game, &active->launch);
    if (error == 0)
        return folder;
    text_complain("warning: this launch is not recorded: %s: %s", folder, strerror(error));
    free(folder);
    return NULL;
}

static ActiveLaunch join_new_launch(const Game *game)
{
    ActiveLaunch active = {
        .game = *game,
        .launch = {.id = processes_new_id(), .started_ms = milliseconds_since_1970()},
    };
    active.outer_id = processes_join(active.launch.id);
    return active;
}

static void make_files(ActiveLaunch *active)
{
    if (tally_file_create(&active->tally, active->launch.id))
        active->folder = add_to_history(active);
}

ActiveLaunch active_launch_begin(const Game *game, const char *flatpak)
{
    ActiveLaunch active = join_new_launch(game);
    if (flatpak)
        shared_files_for_flatpak(active.launch.id, flatpak);
    make_files(&active);
    return active;
}

ActiveLaunch active_launch_begin_inside(const Game *game)
{
    ActiveLaunch active = join_new_launch(game);
    active.launch.is_guessed = true;
    if (shared_files_inside_flatpak(active.launch.id, active.outer_id))
        make_files(&active);
    return active;
}

void active_launch_save(ActiveLaunch *active)
{
    LaunchCounts counts = tally_file_counts(active->tally.own);
    if (memcmp(&counts, &active->launch.counts, sizeof counts) == 0)
        return;
    active->launch.counts = counts;
    history_update_launch(active->folder, &active->game, &active->launch);
}

void active_launch_warn(ActiveLaunch *active, const char *warning)
{
    snprintf(active->launch.warning, sizeof active->launch.warning, "%s", warning);
    history_update_launch(active->folder, &active->game, &active->launch);
}

void active_launch_end(ActiveLaunch *active)
{
    if (!active->tally.own)
        return;
    tally_file_pass_out(&active->tally);
    active_launch_save(active);
    history_merge_ended(active->folder);
    tally_file_remove(active->launch.id);
}
