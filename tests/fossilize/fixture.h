/* Sample archives, and a reading of a whole archive as text that tests can compare. */
#ifndef SPVCACHE_TESTS_FOSSILIZE_FIXTURE_H
#define SPVCACHE_TESTS_FOSSILIZE_FIXTURE_H

#include "tests/support/foz_writer.h"
#include "tests/support/support.h"

enum { SAMPLE_ENTRIES = 5 };

typedef struct Sample {
    const char *path;
    uint64_t offsets[SAMPLE_ENTRIES + 1]; /* the last is the file's size */
} Sample;

typedef struct Reading {
    const char *text; /* a line for each entry that could be decoded */
    int problem_count;
    FozProblem problem; /* the first */
} Reading;

/* Two modules and a pipeline of each kind, with the version and settings of `style`. */
Sample write_sample(FozWriter style);
/* What reading it gives without the entries from `first_lost` up to `first_kept`. */
const char *sample_text_without(int first_lost, int first_kept);
const char *sample_text(void);

Reading read_archive(const char *path, uint64_t offset);

TCase *reading_case(void);
TCase *damage_case(void);
TCase *source_case(void);
TCase *steam_case(void);

#endif
