/* Looks for signs of Fossilize, and edits the loader's list of layers. */
#include "tools/run/order.h"

#include "base/alloc.h"
#include "tools/common/variables.h"
#include "tools/run/manifest.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LISTED_LAYERS "VK_INSTANCE_LAYERS"

bool order_lists_fossilize(void)
{
    return strcasestr(variables_get(LISTED_LAYERS, ""), "fossilize") != NULL;
}

static bool has_fossilize_manifest(const char *path)
{
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    bool found = false;
    for (const struct dirent *file = NULL; !found && (file = readdir(folder));)
        found = strcasestr(file->d_name, "fossilize") != NULL;
    closedir(folder);
    return found;
}

/* A manifest counts even if nothing turns it on yet: the program may be Steam itself. */
bool order_has_fossilize(const char *folders)
{
    bool found = getenv("ENABLE_VK_LAYER_VALVE_steam_fossilize_1") || getenv("FOSSILIZE") ||
                 order_lists_fossilize();
    char *list = alloc_format("%s", folders);
    char *rest = list;
    for (const char *folder = NULL; !found && (folder = strsep(&rest, ":"));)
        found = has_fossilize_manifest(folder);
    free(list);
    return found;
}

void order_put_layer_last(void)
{
    char *old = alloc_format("%s", variables_get(LISTED_LAYERS, ""));
    char *rest = old;
    char *list = NULL;
    size_t size = 0;
    FILE *stream = alloc_checked(open_memstream(&list, &size));
    for (const char *name = NULL; (name = strsep(&rest, ":"));)
        if (*name != '\0' && strcmp(name, LAYER_NAME) != 0)
            fprintf(stream, "%s:", name);
    fputs(LAYER_NAME, stream);
    fclose(stream);
    setenv(LISTED_LAYERS, alloc_checked(list), 1);
    unsetenv("SPVCACHE");
    free(list);
    free(old);
}
