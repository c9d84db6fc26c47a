/*
 * The user's recordings, by game. What was recorded here and what was imported lie in separate
 * folders, and meet only when they are read. docs/formats.md has the files.
 */
#ifndef SPVCACHE_TOOLS_RECORDINGS_LIBRARY_H
#define SPVCACHE_TOOLS_RECORDINGS_LIBRARY_H

#include "tools/recordings/folder.h"
#include "tools/recordings/source.h"

typedef struct GameRecording {
    Game game;
    /*
     * Others may keep files of their own here, such as the driver's environment. They go with the
     * recording and are never exported. Ours are game.json, pipelines and pipelines.older.
     */
    char *folder;
    bool is_local;  /* it has been played here; else `folder` is that of an import */
    char **imports; /* the folders of the imports that have its Steam id or its name */
    size_t import_count;
    RecordingLosses losses;
} GameRecording;

typedef struct Library {
    GameRecording *games; /* by name */
    size_t count;
} Library;

/* Reads only names, so it is quick. Select with game_is_called or game_is_same. */
Library library_read(void);
void library_free(Library *library);

/* What a launch of this game adds to or would meet; NULL if there is nothing. */
const GameRecording *library_find(const Library *library, const Game *game);

/* Where a game's own recording is or would be, for the caller to free. NULL without a home. */
char *library_folder(const Game *game);

/* The caller closes `fd`. A file that is there and cannot be opened has -1 and an errno value. */
typedef struct RecordingFile {
    int fd;
    int error;
    bool is_imported;
} RecordingFile;

/* Opens each file of pipelines: the local ones first, and of two in a folder the older. */
RecordingFile *library_open_files(const GameRecording *recording, size_t *count);

/* From the files' attributes alone. The stamp changes whenever the pipelines may have. */
typedef struct RecordingStatus {
    uint64_t stamp;
    uint64_t bytes;
    uint64_t changed; /* in seconds since 1970 */
} RecordingStatus;

RecordingStatus library_status(const GameRecording *recording);

typedef struct RecordingCounts {
    uint64_t pipelines; /* the source's use_count */
    uint64_t imported;  /* those of them that only an import has */
    uint64_t damaged_bytes;
    bool is_newer; /* some of it needs a newer spvcache */
    int error;     /* an errno value if some file could not be read */
} RecordingCounts;

/*
 * The pipelines as they are now, whatever is written later. Never NULL; `counts` may be. Opening
 * unpacks next to nothing. An imported use gets the latest local device configuration of the same
 * application and engine, if there is one. For one thread at a time.
 */
PipelineSource *library_open(const GameRecording *recording, RecordingCounts *counts);

/* Removes the folders with all that is in them. Returns 0 or an errno value. */
int library_remove(const GameRecording *recording);

#endif
