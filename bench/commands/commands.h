/* The inputs, and the two tables of measures. */
#ifndef SPVCACHE_BENCH_COMMANDS_COMMANDS_H
#define SPVCACHE_BENCH_COMMANDS_COMMANDS_H

#include "bench/support/bench.h"
#include "tests/support/support.h"

typedef enum Size { SMALL = 1, LARGE = 2, FOLDER = 4, FEW = 8 } Size;

typedef struct Sample {
    Size size;
    const char *name;
    const char *path;
    unsigned modules;
} Sample;

enum { SAMPLE_COUNT = 4 };

/* samples.c */

/* `corpus` is a folder that has small modules, and `large` a module. */
void samples_make(const char *corpus, const char *large, Sample samples[SAMPLE_COUNT]);

/* A Fossilize archive of this many small compute pipelines. */
const char *samples_archive(unsigned pipelines);

/* rounds.c */

/* Does the job once, ours or the peer's, and returns the seconds that count. */
typedef double Round(void *context, bool is_ours);

/* Whether $ROWS, if it is set, has a word that is part of the name. */
bool rounds_wanted(const char *name);

/* Fills in the row's two medians, in "ms" or "us", and prints it. */
void rounds_compare(BenchRow row, Round *round, void *context);

/* lines.c and calls.c */

void lines_measure(const Sample samples[SAMPLE_COUNT]);
void calls_measure(const Sample samples[SAMPLE_COUNT]);

#endif
