#include "tools/recordings/object_table.h"

#include "tools/common/alloc.h"
#include "tools/common/numbers.h"

#include <stdlib.h>

enum {
    LEAST_CACHED_BYTES = 1 << 20,
    MOST_CACHED_BYTES = 32 << 20,
    /* To compile and to check. A block that is unpacked more often shows that the cache is small.
     */
    USUAL_UNPACKINGS = 2,
};

typedef struct BlockPlace {
    int fd;
    uint32_t size;
    uint64_t offset;
    unsigned unpackings;
    uint32_t object_count;
    bool is_damaged;
} BlockPlace;

void object_table_add(ObjectTable *table, const BlockScan *scan, const Block *block)
{
    size_t number = table->block_count++;
    size_t size = block_size(block);
    table->blocks = alloc_room(table->blocks, number, sizeof *table->blocks);
    table->blocks[number] = (BlockPlace){scan->fd, (uint32_t)size, scan->offset - size,
                                         .object_count = block->object_count};
    for (size_t i = 0; i < block->object_count; i++) {
        table->tags = alloc_room(table->tags, table->count, sizeof *table->tags);
        table->tags[table->count++] = (wchar_t)block_object(block, i).id;
    }
    table->block_ends = alloc_room(table->block_ends, number, sizeof *table->block_ends);
    table->block_ends[number] = table->count;
}

static CachedBlock *free_a_slot(ObjectTable *table, size_t wanted_bytes)
{
    for (;;) {
        CachedBlock *unused = NULL;
        CachedBlock *oldest = NULL;
        size_t bytes = wanted_bytes;
        for (CachedBlock *slot = table->cache; slot < table->cache + OBJECT_TABLE_CACHED_BLOCKS;
             slot++) {
            bytes += slot->content.bytes.size;
            if (slot->last_use == 0)
                unused = slot;
            else if (!oldest || slot->last_use < oldest->last_use)
                oldest = slot;
        }
        if (!oldest || (unused && bytes <= LEAST_CACHED_BYTES + table->cache_growth))
            return unused;
        block_content_free(&oldest->content);
        oldest->last_use = 0;
    }
}

static CachedBlock *load_block(ObjectTable *table, size_t number)
{
    for (CachedBlock *slot = table->cache; slot < table->cache + OBJECT_TABLE_CACHED_BLOCKS; slot++)
        if (slot->last_use != 0 && slot->number == number)
            return slot;
    BlockPlace *place = &table->blocks[number];
    Block block;
    if (!place->is_damaged &&
        scan_read_block(place->fd, place->offset, place->size, &table->scratch, &block) &&
        block.object_count == place->object_count) {
        if (++place->unpackings > USUAL_UNPACKINGS &&
            LEAST_CACHED_BYTES + table->cache_growth < MOST_CACHED_BYTES)
            table->cache_growth += BLOCK_FULL_CONTENT;
        CachedBlock *slot = free_a_slot(table, block.content_size);
        slot->number = number;
        if (block_unpack(&block, &slot->content))
            return slot;
        block_content_free(&slot->content);
    }
    place->is_damaged = true;
    return NULL;
}

static bool get_between(ObjectTable *table, size_t first, size_t end, ObjectId id, Object *object)
{
    for (const wchar_t *tag;
         first < end && (tag = wmemchr(table->tags + first, (wchar_t)id, end - first));) {
        size_t found = (size_t)(tag - table->tags);
        first = found + 1;
        size_t number = numbers_below(table->block_ends, table->block_count, found + 1);
        CachedBlock *slot = load_block(table, number);
        table->latest = number > 0 ? table->block_ends[number - 1] : 0;
        if (!slot)
            continue;
        slot->last_use = ++table->clock;
        if (block_content_get(&slot->content, found - table->latest, &table->scratch, object) &&
            object->id == id)
            return true;
    }
    return false;
}

/* Most objects are wanted in the files' order, so the search begins where the last one ended. */
bool object_table_get(ObjectTable *table, ObjectId id, Object *object)
{
    size_t start = table->latest;
    bool is_found = get_between(table, start, table->count, id, object) ||
                    get_between(table, 0, start, id, object);
    table->met_damage |= !is_found;
    return is_found;
}

void object_table_free(ObjectTable *table)
{
    for (size_t i = 0; i < OBJECT_TABLE_CACHED_BLOCKS; i++)
        block_content_free(&table->cache[i].content);
    free(table->scratch.data);
    free(table->tags);
    free(table->block_ends);
    free(table->blocks);
}
