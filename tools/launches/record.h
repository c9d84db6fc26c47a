/* What is remembered of a game's launches, and the file that holds it. */
#ifndef SPVCACHE_TOOLS_LAUNCHES_RECORD_H
#define SPVCACHE_TOOLS_LAUNCHES_RECORD_H

#include "clients/lib/attempt.h"
#include "tools/launches/game.h"
#include "tools/launches/tally_file.h"

typedef struct Launch {
    uint64_t id;
    uint64_t started_ms;               /* since 1970 */
    char warning[ATTEMPT_REASON_SIZE]; /* why there was no daemon at the start, or empty */
    LaunchCounts counts;
    bool running;    /* not in the file */
    bool is_guessed; /* to be a game, since a launcher in Flatpak started it */
} Launch;

typedef struct GameRecord {
    Game game;
    Launch last;
    uint64_t launches; /* those that `total` sums, the last among them unless it was zeroed */
    LaunchCounts total;
} GameRecord;

typedef enum RecordState { RECORD_READ, RECORD_ABSENT, RECORD_DAMAGED, RECORD_NEWER } RecordState;

RecordState record_read(const char *path, GameRecord *record);

/* Replaces the file whole. Returns 0 or an errno value. */
int record_write(const char *path, const GameRecord *record);

/* Adds other launches of the same game. */
void record_merge(GameRecord *record, const GameRecord *more);

/* The counter's key, in the file and in reports. Those of times say seconds there. */
const char *record_counter_name(TallyCounter counter);
bool record_counter_is_time(TallyCounter counter);

#endif
