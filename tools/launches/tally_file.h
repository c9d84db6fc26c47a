/* The launcher's end of clients/lib/tally.h. */
#ifndef SPVCACHE_TOOLS_LAUNCHES_TALLY_FILE_H
#define SPVCACHE_TOOLS_LAUNCHES_TALLY_FILE_H

#include "clients/lib/tally.h"

#include <stdbool.h>

/*
 * A launch can start others. Its report covers them, but each has a record of its own, so their
 * counts are kept apart.
 */
typedef struct TallyFile {
    Tally *own;
    Tally *inner;
    Tally *outer; /* the `inner` of the launch that started this one, or NULL */
} TallyFile;

/* A Vulkan structure that kept pipelines out of the recording. */
typedef struct UnknownStructure {
    uint32_t type;
    uint32_t pipelines;
} UnknownStructure;

typedef struct LaunchCounts {
    uint64_t of[TALLY_COUNTERS];
    UnknownStructure unknown[TALLY_STRUCTURES]; /* up to the first of type 0 */
} LaunchCounts;

/* Makes the tally of a launch, and names it in the environment. Warns and returns false if not. */
bool tally_file_create(TallyFile *file, uint64_t launch_id);

/* False if that launch has no tally any longer. */
bool tally_file_read(uint64_t launch_id, LaunchCounts *counts);

/* Those who have it mapped can still read it. */
void tally_file_remove(uint64_t launch_id);

LaunchCounts tally_file_counts(const Tally *tally);
LaunchCounts tally_file_counts_with_inner(const TallyFile *file);

/* Adds the counts to those of the outer launch, if there is one. */
void tally_file_pass_out(const TallyFile *file);

void launch_counts_add(LaunchCounts *sum, const LaunchCounts *more);
void launch_counts_add_unknown(LaunchCounts *sum, UnknownStructure more);

#endif
