/* What the tests of recordings share. */
#ifndef SPVCACHE_TESTS_LIBRARY_LIBRARY_H
#define SPVCACHE_TESTS_LIBRARY_LIBRARY_H

#include "tests/support/made_objects.h"
#include "tests/support/shell/shell.h"
#include "tools/recordings/writer.h"

enum { ROOMY = 1 << 30 };

extern const Game portal;

/* Makes the pipelines numbered from `first`, each needed that many milliseconds after the start. */
typedef struct Play {
    uint32_t first;
    uint32_t count;
    uint32_t noise_words;
    Object device; /* a usual one, if it is zero */
} Play;

void play_into(RecordingWriter *writer, Play play);
RecordingOutcome launch(const Game *game, uint64_t most_bytes, Play play);

/* The caller closes it. */
PipelineSource *open_game(const Game *game, RecordingCounts *counts);

/* The uses of which every object can be read and has its id. */
size_t count_whole(const Game *game);

const char *file_of(const Game *game, const char *name);

TCase *files_case(void);
TCase *commands_case(void);
TCase *strangers_case(void);

#endif
