/* Building and searching lists of shaders. */
#include "tools/bisect_run/shaders.h"

#include "base/alloc.h"

#include <stdlib.h>
#include <string.h>

static int compare(const void *first, const void *second)
{
    return memcmp(first, second, PROTOCOL_HASH_DIGITS);
}

void shaders_append(Shaders *list, const Shader *items, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        list->items = alloc_room(list->items, list->count, sizeof *items);
        list->items[list->count++] = items[i];
    }
}

Shaders shaders_in_journal(const Journal *journal, unsigned statuses)
{
    Shaders list = {0};
    for (size_t i = 0; i < journal->count; i++) {
        const JournalRecord *record = &journal->records[i];
        if (record->status >= 32 || !(statuses >> record->status & 1))
            continue;
        Shader shader;
        memcpy(shader.hash, protocol_hash_text(record->hash).text, sizeof shader.hash);
        if (list.count == 0 || compare(&shader, &list.items[list.count - 1]) != 0)
            shaders_append(&list, &shader, 1);
    }
    return list;
}

bool shaders_has(const Shaders *list, const Shader *shader)
{
    return list->count > 0 && bsearch(shader, list->items, list->count, sizeof *shader, compare);
}

void shaders_merge(Shaders *list, const Shaders *more)
{
    size_t count_before = list->count;
    for (size_t i = 0; i < more->count; i++)
        if (!shaders_has(&(Shaders){list->items, count_before}, &more->items[i]))
            shaders_append(list, &more->items[i], 1);
    if (list->count > count_before)
        qsort(list->items, list->count, sizeof(Shader), compare);
}
