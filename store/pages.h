/* Cheap checks of what LMDB keeps for itself and never doubts. Each gives 0 or an error. */
#ifndef SPVCACHE_STORE_PAGES_H
#define SPVCACHE_STORE_PAGES_H

#include "store/database.h"

/* How LMDB starts each page. */
typedef struct PageHeader {
    size_t number;
    uint16_t unused;
    uint16_t kind;
    uint16_t lower; /* the end of the nodes' index */
    uint16_t upper; /* the start of the nodes */
} PageHeader;

/* Each of its first two pages. */
typedef struct PagesHead {
    PageHeader page;
    uint32_t magic;
    uint32_t version;
    size_t mapping[2];
    struct {
        uint32_t page_size; /* only in the first */
        uint32_t flags_and_depth;
        size_t counts[4];
        size_t root;
    } free_list, main;
    size_t last_page;
    size_t transaction;
} PagesHead;

/* The length that LMDB takes the file to have. Reading past its real end raises SIGBUS. */
uint64_t pages_expected_size(const Database *database);

/* DATABASE_SHORT if pages in use are missing. If only free ones are, it extends the file. */
int pages_check_length(const Database *database);

/* The tables must not count more pages than there are, or eviction would never find room. */
int pages_check_counts(const Database *database, const Tables *tables);

/* Reads the whole list of free pages. */
int pages_check_free_list(const Database *database);

/* Before a chunk is deleted: LMDB would list, in memory, as many pages as its header claims. */
int pages_check_chunk(const Database *database, const Tables *tables, ChunkKey key);

/* For a file that LMDB would not open: MDB_CORRUPTED if its heads are damaged, otherwise `error`.
 * A flipped bit there can pass for a newer version, a lack of memory or a wrong argument. */
int pages_explain_refusal(const Database *database, int error);

#endif
