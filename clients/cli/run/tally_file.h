/* The launcher's end of clients/lib/tally.h: the records of one launch. */
#ifndef SPVCACHE_CLI_RUN_TALLY_FILE_H
#define SPVCACHE_CLI_RUN_TALLY_FILE_H

#include "clients/lib/tally.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct TallyFile {
    char *folder;
    char *path;
    char *outer_path; /* of a launcher that launched us, or NULL */
} TallyFile;

typedef struct Tally {
    TallyRecord *records; /* sorted by hash; the caller frees them */
    size_t count;
} Tally;

/* Makes an empty file and names it in the environment. Warns and returns false if it cannot. */
bool tally_file_begin(TallyFile *file);

/* Reads and empties it, for another launch. */
Tally tally_file_take(const TallyFile *file);

/* Reads and removes it. An outer launcher's file gets the records too. */
Tally tally_file_end(TallyFile *file);

#endif
