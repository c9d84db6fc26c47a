/*
 * The records of a user's launches. Each game has a file, and so has each launch until it has ended
 * and been added to its game's. Such a file leads to the launch's tally, so nothing is lost if all
 * of its processes are killed.
 */
#ifndef SPVCACHE_TOOLS_LAUNCHES_HISTORY_H
#define SPVCACHE_TOOLS_LAUNCHES_HISTORY_H

#include "tools/launches/record.h"

#include <stddef.h>

typedef struct History {
    GameRecord *games; /* the latest launched first; the caller frees them */
    size_t count;
} History;

/* For the caller to free. NULL if the environment gives no place for it. */
char *history_folder(void);

/* Launches that are running count with what they have so far. Warns of files that it skips. */
History history_read(void);

/* The same, but games of one name stay apart if they are different programs. */
History history_read_by_program(void);

/* True if a launch is running, other than one that this process is part of. It never warns. */
bool history_find_running(Game *game);

/* The launches and the total of all games together. */
GameRecord history_sum(const History *history);

/* Sets the totals to zero; each game's last launch stays. Complains and returns false if not. */
bool history_zero(void);

/* These two write the file of a launch. The first returns 0 or an errno value. */
int history_add_launch(const char *folder, const Game *game, const Launch *launch);
void history_update_launch(const char *folder, const Game *game, const Launch *launch);

/* True if that launch still has its file, and is of this game. */
bool history_launch_is_of(uint64_t launch_id, const Game *game);

/* Adds every launch that has ended to its game's file, and removes its tally. */
void history_merge_ended(const char *folder);

#endif
