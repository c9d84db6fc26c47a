#include "tools/recordings/use_table.h"

#include "tools/common/alloc.h"
#include "tools/common/numbers.h"

#include <stdlib.h>
#include <unistd.h>

typedef struct RunPlace {
    int fd;
    uint64_t offset;
} RunPlace;

void use_table_add(UseTable *table, const BlockScan *scan, const Block *block)
{
    uint64_t end = scan->offset - block->packed_size;
    for (size_t left = block->use_count; left > 0;) {
        size_t run = table->run_count++;
        table->run_ends = alloc_room(table->run_ends, run, sizeof *table->run_ends);
        table->run_places = alloc_room(table->run_places, run, sizeof *table->run_places);
        table->run_places[run] = (RunPlace){scan->fd, end - left * BLOCK_USE_SIZE};
        size_t count = left < USE_TABLE_RUN ? left : USE_TABLE_RUN;
        table->run_ends[run] = table->count += count;
        left -= count;
    }
}

Use use_table_get(UseTable *table, size_t number)
{
    size_t run = numbers_below(table->run_ends, table->run_count, number + 1);
    size_t first = run > 0 ? table->run_ends[run - 1] : 0;
    if (table->loaded_run != run + 1) {
        const RunPlace *place = &table->run_places[run];
        size_t size = (table->run_ends[run] - first) * BLOCK_USE_SIZE;
        bool is_read = pread(place->fd, table->loaded, size, (off_t)place->offset) == (ssize_t)size;
        table->loaded_run = is_read ? run + 1 : 0;
    }
    return table->loaded_run != 0
               ? block_read_use(table->loaded + (number - first) * BLOCK_USE_SIZE)
               : (Use){0};
}

void use_table_free(UseTable *table)
{
    free(table->run_ends);
    free(table->run_places);
}
