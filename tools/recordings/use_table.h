/* The uses in a recording's blocks, numbered in that order. They stay in their files. */
#ifndef SPVCACHE_TOOLS_RECORDINGS_USE_TABLE_H
#define SPVCACHE_TOOLS_RECORDINGS_USE_TABLE_H

#include "tools/recordings/scan.h"

enum { USE_TABLE_RUN = 128 };

/* Starts zeroed. */
typedef struct UseTable {
    size_t count;
    /* A run is some neighbouring uses of one block, which are read together. */
    uint64_t *run_ends; /* the number of the use after each */
    struct RunPlace *run_places;
    size_t run_count;
    size_t loaded_run; /* plus one */
    uint8_t loaded[USE_TABLE_RUN * BLOCK_USE_SIZE];
} UseTable;

/* For the block that the scan has just found. Its file must stay open. */
void use_table_add(UseTable *table, const BlockScan *scan, const Block *block);

/* All zero if its file can no longer be read. */
Use use_table_get(UseTable *table, size_t number);

void use_table_free(UseTable *table);

#endif
