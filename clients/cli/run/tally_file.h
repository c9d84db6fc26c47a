/* The launcher's end of clients/lib/tally.h. */
#ifndef SPVCACHE_CLI_RUN_TALLY_FILE_H
#define SPVCACHE_CLI_RUN_TALLY_FILE_H

#include "clients/lib/tally.h"

#include <stdbool.h>

typedef struct TallyFile {
    char *path;
    Tally *tally;
    Tally *outer; /* of a launcher that launched us, or NULL */
} TallyFile;

typedef struct Counts {
    uint64_t of[TALLY_COUNTERS];
} Counts;

/* Makes a tally and names it in the environment. Warns and returns false if it cannot. */
bool tally_file_begin(TallyFile *file);

/* Reads and removes it. An outer launcher's tally gets the counts too. */
Counts tally_file_end(TallyFile *file);

#endif
