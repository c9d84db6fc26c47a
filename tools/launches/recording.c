/* Ties a launch's processes, its tally and its file together. */
#include "tools/launches/recording.h"

#include "tools/common/text.h"
#include "tools/launches/history.h"
#include "tools/launches/processes.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

static uint64_t milliseconds_since_1970(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

static char *add_to_history(const Recording *recording)
{
    char *folder = history_folder();
    if (!folder) {
        text_complain("warning: this launch is not recorded, for want of HOME");
        return NULL;
    }
    int error = history_add_launch(folder, &recording->game, &recording->launch);
    if (error == 0)
        return folder;
    text_complain("warning: this launch is not recorded: %s: %s", folder, strerror(error));
    free(folder);
    return NULL;
}

Recording recording_begin(const Game *game)
{
    Recording recording = {
        .game = *game,
        .launch = {.id = processes_new_id(), .started_ms = milliseconds_since_1970()},
    };
    recording.outer_id = processes_join(recording.launch.id);
    if (tally_file_create(&recording.tally, recording.launch.id))
        recording.folder = add_to_history(&recording);
    return recording;
}

void recording_save(Recording *recording)
{
    LaunchCounts counts = tally_file_counts(recording->tally.own);
    if (memcmp(&counts, &recording->launch.counts, sizeof counts) == 0)
        return;
    recording->launch.counts = counts;
    history_update_launch(recording->folder, &recording->game, &recording->launch);
}

void recording_warn(Recording *recording, const char *warning)
{
    snprintf(recording->launch.warning, sizeof recording->launch.warning, "%s", warning);
    history_update_launch(recording->folder, &recording->game, &recording->launch);
}

void recording_end(Recording *recording)
{
    if (!recording->tally.own)
        return;
    tally_file_pass_out(&recording->tally);
    recording_save(recording);
    history_merge_ended(recording->folder);
    tally_file_remove(recording->launch.id);
}
