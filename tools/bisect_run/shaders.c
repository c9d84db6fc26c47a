/* Building and searching lists of shaders. */
#include "tools/bisect_run/shaders.h"

#include "tools/common/alloc.h"
#include "tools/common/path.h"

#include <stdio.h>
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

Shaders shaders_in_dump(const char *folder, const char *ending)
{
    Shaders list = {0};
    char *pattern = alloc_format("*%s", ending);
    glob_t files = path_glob(folder, pattern);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        Shader shader;
        snprintf(shader.hash, sizeof shader.hash, "%s", path_name(files.gl_pathv[i]));
        if (list.count == 0 || compare(&shader, &list.items[list.count - 1]) != 0)
            shaders_append(&list, &shader, 1);
    }
    globfree(&files);
    free(pattern);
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
