/* The launcher's end of clients/lib/journal.h: the records of one launch. */
#ifndef SPVCACHE_TOOLS_BISECT_RUN_JOURNAL_FILE_H
#define SPVCACHE_TOOLS_BISECT_RUN_JOURNAL_FILE_H

#include "clients/lib/journal.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct JournalFile {
    char *folder;
    char *path;
} JournalFile;

typedef struct Journal {
    JournalRecord *records; /* sorted by hash; the caller frees them */
    size_t count;
} Journal;

/* Makes an empty file and names it in the environment. Warns and returns false if it cannot. */
bool journal_file_begin(JournalFile *file);

/* Reads and empties it, for another launch. */
Journal journal_file_take(const JournalFile *file);

/* Reads and removes it. */
Journal journal_file_end(JournalFile *file);

#endif
