/* Looks for the manifest beside this program, then where the loader does. */
#include "clients/cli/run/manifest.h"

#include "clients/cli/common/alloc.h"
#include "clients/cli/common/path.h"
#include "clients/cli/common/text.h"
#include "clients/cli/common/variables.h"
#include "clients/cli/run/container.h"
#include "install_layout.h"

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

static void expose(const char *prefix, const char *data)
{
    variables_add_folder("XDG_DATA_DIRS", DEFAULT_DATA_DIRS, data, LIST_FRONT);
    /* Where this is set, newer loaders look nowhere else. */
    if (variables_get("VK_IMPLICIT_LAYER_PATH", NULL)) {
        char *layers = path_join(data, LAYER_FOLDER);
        variables_add_folder("VK_IMPLICIT_LAYER_PATH", "", layers, LIST_FRONT);
        free(layers);
    }
    container_share(prefix);
}

/* `way` leads from the folder of this program to a data folder; its ".." lead to the prefix. */
static bool expose_if_at(const char *way)
{
    static const char up[] = "../";
    char *program = realpath("/proc/self/exe", NULL);
    if (!program)
        return false;
    char *prefix = path_parent(program);
    for (; strncmp(way, up, strlen(up)) == 0; way += strlen(up)) {
        char *parent = path_parent(prefix);
        free(prefix);
        prefix = parent;
    }
    char *data = path_join(prefix, way);
    bool found = has_manifest(data, "");
    if (found)
        expose(prefix, data);
    free(data);
    free(prefix);
    free(program);
    return found;
}

void manifest_expose(void)
{
    /* A build folder, then an installed tree. */
    if (!expose_if_at("share") && !expose_if_at(DATA_FROM_PROGRAMS) && !is_installed())
        text_complain("warning: the layer is not installed: there is no " MANIFEST
                      " in share/ beside this program, nor where the Vulkan loader looks");
}
