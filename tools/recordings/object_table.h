/* Finds and unpacks the objects in a recording's blocks, with 4 bytes of memory for each. */
#ifndef SPVCACHE_TOOLS_RECORDINGS_OBJECT_TABLE_H
#define SPVCACHE_TOOLS_RECORDINGS_OBJECT_TABLE_H

#include "tools/recordings/scan.h"

#include <wchar.h>

enum { OBJECT_TABLE_CACHED_BLOCKS = 128 };

typedef struct CachedBlock {
    size_t number;
    uint64_t last_use; /* 0 if it is free */
    BlockContent content;
} CachedBlock;

/* Starts zeroed. */
typedef struct ObjectTable {
    struct BlockPlace *blocks;
    uint64_t *block_ends; /* the number of the object after each */
    size_t block_count;
    wchar_t *tags; /* the low half of each object's id, in a type that libc searches quickly */
    size_t count;
    size_t latest; /* the first object of the block that was last needed */
    CachedBlock cache[OBJECT_TABLE_CACHED_BLOCKS];
    size_t cache_growth; /* in bytes */
    uint64_t clock;
    ByteList scratch;
    bool met_damage;
} ObjectTable;

/* For the block that the scan has just found. Its file must stay open. */
void object_table_add(ObjectTable *table, const BlockScan *scan, const Block *block);

/* As PipelineSource's `get`. */
bool object_table_get(ObjectTable *table, ObjectId id, Object *object);

void object_table_free(ObjectTable *table);

#endif
