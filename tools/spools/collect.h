/*
 * Moves pipelines from the spools of launches into their games' recordings. Any process may do so
 * at any time. A file beside the launch records leads to each spool, so nothing is lost if all
 * processes of a launch are killed.
 */
#ifndef SPVCACHE_TOOLS_SPOOLS_COLLECT_H
#define SPVCACHE_TOOLS_SPOOLS_COLLECT_H

#include "recording/spool.h"
#include "tools/launches/active.h"
#include "tools/launches/shared_files.h"
#include "tools/recordings/writer.h"

/* Makes the launch's spool and names it in the environment. Warns and returns false if not. */
bool spools_create(const ActiveLaunch *active);

/* After this, the recordings have all that any launch has made so far. */
void spools_collect(void);

/* The same for the launches that have ended, but for the caller's own. */
void spools_collect_ended(uint64_t own_id);

/* With a device's id in hexadecimal, the file in a recording's folder with its environment. */
#define ENVIRONMENT_PREFIX "environment-"

/* Keeps one launch's spool and its recording open between drains. */
typedef struct SpoolCollector {
    Game game;
    uint64_t launch_id;
    Spool *spool;
    SharedText flatpak;       /* leads each driver environment */
    Tally *tally;             /* NULL once the launch's counts have been filed */
    RecordingWriter *writer;  /* NULL until there is something to add */
    RecordingOutcome counted; /* in the tally */
} SpoolCollector;

/* False if the launch has no spool. */
bool collector_open(SpoolCollector *collector, const Game *game, uint64_t launch_id);

/* Tells the launch what the recording has. Until then it spools some duplicates. */
void collector_teach(SpoolCollector *collector);

void collector_drain(SpoolCollector *collector);

/* Drains once more, and removes the spool of a launch that has ended. */
void collector_close(SpoolCollector *collector, bool has_ended);

#endif
