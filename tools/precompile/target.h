/* What is to be precompiled: a game, or archives that go together. */
#ifndef SPVCACHE_TOOLS_PRECOMPILE_TARGET_H
#define SPVCACHE_TOOLS_PRECOMPILE_TARGET_H

#include "tools/precompile/result.h"
#include "tools/recordings/library.h"

/*
 * The pipelines of one of a game's devices. Its launcher and its renderer may differ in word size
 * and in the driver's settings, so each has children and a result of its own.
 */
typedef struct Part {
    ObjectId device; /* the first part also takes each device that has no part */
    DriverSetup setup;
    char *result_path;
    Result result;
    StructureName unknown; /* for which its source last failed to give an object */
} Part;

typedef struct Target {
    Game game;                      /* archives are named after the first */
    const GameRecording *recording; /* NULL for archives */
    char **archives;
    size_t archive_count;
    Part *parts;
    size_t part_count;
    uint64_t played_ms;  /* since 1970, or 0 */
    uint64_t unrecorded; /* pipelines that the last launch made and the recording lacks */
    uint64_t compiled;   /* by this run */
} Target;

/* `is_launching` if this process is about to start the game. */
Target target_of_game(const GameRecording *recording, bool is_launching);

/* Takes over the paths, which are canonical. `folder` is where the result is kept. */
Target target_of_archives(char **paths, size_t count, const char *folder);
void target_free(Target *target);

/* It changes whenever the pipelines may have. */
uint64_t target_stamp(const Target *target);

/* Complains of what cannot be read, and notes it in the part's result. NULL if nothing can. */
PipelineSource *target_open(const Target *target, Part *part);

/* Of all parts together. Needs result_free. */
Result target_result(const Target *target);

#endif
