/* The folder of a game's own recording or of its imports, and the file that says whose it is. */
#ifndef SPVCACHE_TOOLS_RECORDINGS_FOLDER_H
#define SPVCACHE_TOOLS_RECORDINGS_FOLDER_H

#include "tools/launches/game.h"

#include <glob.h>

#define RECORDING_CURRENT_FILE "pipelines"
#define RECORDING_OLDER_FILE "pipelines.older"

typedef enum RecordingOrigin { RECORDING_LOCAL, RECORDING_IMPORTED } RecordingOrigin;

/* What a recording no longer has, or never got. The first two count pipelines. */
typedef struct RecordingLosses {
    uint64_t dropped;       /* ever, for not having been used in a long time */
    uint64_t left_out;      /* by the latest writer: no room for them, or for what they need */
    uint64_t damaged_bytes; /* that repairs have removed */
} RecordingLosses;

typedef struct RecordingLabel {
    Game game;
    RecordingLosses losses;
} RecordingLabel;

/* For the caller to free. NULL without a home. */
char *recording_folder_path(const Game *game, RecordingOrigin origin);

/* All that exist. Needs globfree. */
glob_t recording_folder_list(RecordingOrigin origin);

/* True if a writer made the folder and could store nothing, not even the label. */
bool recording_folder_is_unused(const char *folder);

/* A label that is missing or damaged has the folder's own name for the game's. */
RecordingLabel recording_label_read(const char *folder);

/* Returns 0 or an errno value. */
int recording_label_write(const char *folder, const RecordingLabel *label);

#endif
