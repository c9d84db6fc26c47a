/* One launch, from its start to its record. The launcher begins it, and the watcher carries on. */
#ifndef SPVCACHE_TOOLS_LAUNCHES_RECORDING_H
#define SPVCACHE_TOOLS_LAUNCHES_RECORDING_H

#include "tools/launches/record.h"

typedef struct Recording {
    Game game;
    Launch launch;     /* as it was last saved */
    uint64_t outer_id; /* what the launcher had before */
    TallyFile tally;
    char *folder; /* of the history; NULL if the launch has no file there */
} Recording;

/* Makes this process the first of a launch. What goes wrong gets a warning. */
Recording recording_begin(const Game *game);

/* Saves the counts if they have changed, since the tally would not outlast the machine's crash. */
void recording_save(Recording *recording);

void recording_warn(Recording *recording, const char *warning);

/* Once the launch's last process has ended. */
void recording_end(Recording *recording);

#endif
