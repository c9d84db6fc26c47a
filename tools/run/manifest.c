/* Looks for the manifest beside this program, then where the loader does. */
#include "tools/run/manifest.h"

#include "tools/common/alloc.h"
#include "tools/common/path.h"
#include "tools/common/text.h"
#include "tools/common/variables.h"
#include "tools/run/container.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MANIFEST LAYER_FOLDER "/" MANIFEST_NAME
#define LISTED_LAYERS "VK_INSTANCE_LAYERS"
#define DEFAULT_DATA_DIRS "/usr/local/share:/usr/share"

static bool has_manifest(const char *folder, const char *below)
{
    char *path = alloc_format("%s/%s" MANIFEST_NAME, folder, below);
    bool found = access(path, R_OK) == 0;
    free(path);
    return found;
}

static void list_folders(FILE *stream, const char *list, const char *below)
{
    for (size_t length = 0; *list != '\0'; list += length + (list[length] == ':')) {
        length = strcspn(list, ":");
        if (length > 0)
            fprintf(stream, "%s%.*s%s", ftell(stream) > 0 ? ":" : "", (int)length, list, below);
    }
}

static void list_user_folder(FILE *stream, const char *variable, const char *below_home)
{
    const char *folder = variables_get(variable, NULL);
    list_folders(stream, folder ? folder : variables_get("HOME", ""),
                 folder ? "/" LAYER_FOLDER : below_home);
}

char *manifest_search_path(void)
{
    char *path = NULL;
    size_t size = 0;
    FILE *stream = alloc_checked(open_memstream(&path, &size));
    list_folders(stream, variables_get("VK_IMPLICIT_LAYER_PATH", ""), "");
    list_user_folder(stream, "XDG_CONFIG_HOME", "/.config/" LAYER_FOLDER);
    list_folders(stream, variables_get("XDG_CONFIG_DIRS", "/etc/xdg"), "/" LAYER_FOLDER);
    list_folders(stream, "/etc", "/" LAYER_FOLDER);
    list_user_folder(stream, "XDG_DATA_HOME", "/.local/share/" LAYER_FOLDER);
    list_folders(stream, variables_get("XDG_DATA_DIRS", DEFAULT_DATA_DIRS), "/" LAYER_FOLDER);
    fclose(stream);
    return alloc_checked(path);
}

/* The last folder of the loader's that has a manifest, canonical, or NULL. */
static char *find_last_installed(void)
{
    char *folders = manifest_search_path();
    char *rest = folders;
    const char *last = NULL;
    for (const char *folder = NULL; (folder = strsep(&rest, ":"));)
        last = has_manifest(folder, "") ? folder : last;
    char *found = last ? path_canonical(last) : NULL;
    free(folders);
    return found;
}

/* In another spelling, since the loader drops a repeated folder. */
static void list_again_at_end(const char *data)
{
    const char *old = variables_get("XDG_DATA_DIRS", DEFAULT_DATA_DIRS);
    const char *colon = strrchr(old, ':');
    if (strchr(data, ':') || variables_lists_folder(colon ? colon : old, data))
        return;
    char *list = alloc_format("%s:%s/.", old, data);
    setenv("XDG_DATA_DIRS", list, 1);
    free(list);
}

static void expose(const char *prefix, const char *data)
{
    char *layers = path_join(data, LAYER_FOLDER);
    variables_add_folder("XDG_DATA_DIRS", DEFAULT_DATA_DIRS, data, LIST_FRONT);
    /* Of two layers with one name, Debian 12's loader takes the last. */
    char *last = find_last_installed();
    if (last && !variables_lists_folder(last, layers))
        list_again_at_end(data);
    /* Where this is set, newer loaders look nowhere else. */
    if (variables_get("VK_IMPLICIT_LAYER_PATH", NULL))
        variables_add_folder("VK_IMPLICIT_LAYER_PATH", "", layers, LIST_FRONT);
    container_share(prefix);
    free(last);
    free(layers);
}

/* Returns the data folder that came with this program, to be freed, or NULL. */
static char *expose_own(void)
{
    OwnFolders own = own_files_find();
    if (own.data)
        expose(own.prefix, own.data);
    free(own.prefix);
    return own.data;
}

void manifest_expose_own(void)
{
    free(expose_own());
}

static bool lists_fossilize(void)
{
    return strcasestr(variables_get(LISTED_LAYERS, ""), "fossilize") != NULL;
}

/* A manifest counts even if nothing turns it on yet: the program may be Steam itself. */
bool manifest_finds_fossilize(void)
{
    bool found = getenv("ENABLE_VK_LAYER_VALVE_steam_fossilize_1") || getenv("FOSSILIZE") ||
                 lists_fossilize();
    char *folders = manifest_search_path();
    for (char *rest = folders; !found && rest;) {
        glob_t manifests = path_glob(strsep(&rest, ":"), "*[Ff]ossilize*");
        found = manifests.gl_pathc > 0;
        globfree(&manifests);
    }
    free(folders);
    return found;
}

static void list_layer_last(void)
{
    char *old = alloc_format("%s", variables_get(LISTED_LAYERS, ""));
    char *list = alloc_array(strlen(old) + sizeof ":" LAYER_NAME, 1);
    char *end = list;
    char *rest = old;
    for (const char *name = NULL; (name = strsep(&rest, ":"));)
        if (*name != '\0' && strcmp(name, LAYER_NAME) != 0)
            end += sprintf(end, "%s:", name);
    memcpy(end, LAYER_NAME, sizeof LAYER_NAME);
    setenv(LISTED_LAYERS, list, 1);
    free(list);
    free(old);
}

/*
 * Fossilize has to record a game's own shaders. The loader orders implicit layers by folder, and
 * within one as the file system lists them, so only a layer in VK_INSTANCE_LAYERS is sure to be
 * below it. Debian 12's loader takes only explicit layers from that list, and in the order in which
 * it finds their manifests.
 */
static void enable_below_fossilize(const char *data)
{
    unsetenv("SPVCACHE");
    list_layer_last();
    if (variables_get("VK_LAYER_PATH", NULL)) {
        char *layers = path_join(data, EXPLICIT_FOLDER);
        variables_add_folder("VK_LAYER_PATH", "", layers, LIST_BACK);
        free(layers);
    } else if (lists_fossilize()) {
        list_again_at_end(data);
    }
}

void manifest_enable_layer(void)
{
    setenv("SPVCACHE", "1", 1);
    char *data = expose_own();
    char *other = data ? NULL : find_last_installed();
    if (data && has_manifest(data, EXPLICIT_FOLDER "/") && manifest_finds_fossilize())
        enable_below_fossilize(data);
    else if (!data && !other)
        text_complain("warning: the layer is not installed: there is no " MANIFEST
                      " in share/ beside this program, nor where the Vulkan loader looks");
    free(other);
    free(data);
}
