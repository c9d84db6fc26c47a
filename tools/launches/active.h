/* One launch, from its start to its record. The launcher begins it, and the watcher carries on. */
#ifndef SPVCACHE_TOOLS_LAUNCHES_ACTIVE_H
#define SPVCACHE_TOOLS_LAUNCHES_ACTIVE_H

#include "tools/launches/record.h"

typedef struct ActiveLaunch {
    Game game;
    Launch launch;     /* as it was last saved */
    uint64_t outer_id; /* what the launcher had before */
    TallyFile tally;
    char *folder; /* of the history; NULL if the launch has no file there */
    bool has_spool;
} ActiveLaunch;

/*
 * Makes this process the first of a launch. `flatpak` is the application in which the game will
 * run, or NULL. What goes wrong gets a warning.
 */
ActiveLaunch active_launch_begin(const Game *game, const char *flatpak);

/* The same for a game that a launcher in Flatpak has started, if this process is of its launch. */
ActiveLaunch active_launch_begin_inside(const Game *game);

/* Saves the counts if they have changed, since the tally would not outlast the machine's crash. */
void active_launch_save(ActiveLaunch *active);

void active_launch_warn(ActiveLaunch *active, const char *warning);

/* Once the launch's last process has ended. */
void active_launch_end(ActiveLaunch *active);

#endif
