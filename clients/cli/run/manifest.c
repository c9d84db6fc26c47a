/* Looks for the manifest beside this program, then where the loader does. */
#include "clients/cli/run/manifest.h"

#include "clients/cli/common/alloc.h"
#include "clients/cli/common/path.h"
#include "clients/cli/common/text.h"
#include "clients/cli/common/variables.h"
#include "clients/cli/run/container.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LAYER_FOLDER "vulkan/implicit_layer.d"
#define MANIFEST LAYER_FOLDER "/VkLayer_spvcache.json"
#define DEFAULT_DATA_DIRS "/usr/local/share:/usr/share"

static bool has_manifest(const char *folder, const char *below)
{
    char *path = alloc_format("%s/%s" MANIFEST, folder, below);
    bool found = access(path, R_OK) == 0;
    free(path);
    return found;
}

static bool any_has_manifest(const char *list)
{
    char *folders = alloc_format("%s", list);
    char *rest = folders;
    bool found = false;
    for (const char *folder = NULL; !found && (folder = strsep(&rest, ":"));)
        found = *folder != '\0' && has_manifest(folder, "");
    free(folders);
    return found;
}

static bool user_has_manifest(const char *variable, const char *below_home)
{
    const char *folder = variables_get(variable, NULL);
    return folder ? has_manifest(folder, "") : has_manifest(variables_get("HOME", ""), below_home);
}

static bool is_installed(void)
{
    return user_has_manifest("XDG_CONFIG_HOME", ".config/") ||
           user_has_manifest("XDG_DATA_HOME", ".local/share/") || has_manifest("/etc", "") ||
           any_has_manifest(variables_get("XDG_CONFIG_DIRS", "/etc/xdg")) ||
           any_has_manifest(variables_get("XDG_DATA_DIRS", DEFAULT_DATA_DIRS));
}

/* The folder whose share/ has the manifest: that of this program in a build, else its parent. */
static char *find_own_prefix(void)
{
    enum { LEVELS = 2 };
    char *path = realpath("/proc/self/exe", NULL);
    for (int level = 0; path && level < LEVELS; level++) {
        char *parent = path_parent(path);
        free(path);
        path = parent;
        if (has_manifest(path, "share/"))
            return path;
    }
    free(path);
    return NULL;
}

static void expose_prefix(const char *prefix)
{
    char *data = path_join(prefix, "share");
    variables_add_folder("XDG_DATA_DIRS", DEFAULT_DATA_DIRS, data, LIST_FRONT);
    /* Where this is set, newer loaders look nowhere else. */
    if (variables_get("VK_IMPLICIT_LAYER_PATH", NULL)) {
        char *layers = path_join(data, LAYER_FOLDER);
        variables_add_folder("VK_IMPLICIT_LAYER_PATH", "", layers, LIST_FRONT);
        free(layers);
    }
    container_share(prefix);
    free(data);
}

void manifest_expose(void)
{
    char *prefix = find_own_prefix();
    if (prefix)
        expose_prefix(prefix);
    else if (!is_installed())
        text_complain("warning: the layer is not installed: there is no " MANIFEST
                      " in share/ beside this program, nor where the Vulkan loader looks");
    free(prefix);
}
