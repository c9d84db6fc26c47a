#include "tools/run/container.h"

#include "recording/environment.h"
#include "tools/common/alloc.h"
#include "tools/common/path.h"
#include "tools/common/variables.h"

#include <stdlib.h>
#include <string.h>

bool container_reserves(const char *folder)
{
    static const char *const reserved[] = {"/usr", "/etc", "/dev", "/proc"};
    for (size_t i = 0; i < sizeof reserved / sizeof reserved[0]; i++)
        if (strcmp(folder, reserved[i]) == 0 || path_is_inside(folder, reserved[i]))
            return true;
    return strcmp(folder, "/") == 0;
}

/* Never read-only: a prefix such as ~/.local also holds files that the game writes. */
void container_share(const char *folder)
{
    if (!container_reserves(folder))
        variables_add_folder("PRESSURE_VESSEL_FILESYSTEMS_RW", "", folder, LIST_BACK);
}

void container_share_parent(const char *path)
{
    char *folder = path_parent(path);
    container_share(folder);
    free(folder);
}

static void set_search_paths(bool saves)
{
    for (const char *const *name = environment_search_paths; *name; name++) {
        char *saved = alloc_format(ENVIRONMENT_HOST_PREFIX "%s", *name);
        const char *value = saves ? getenv(*name) : NULL;
        if (value)
            setenv(saved, value, 1);
        else
            unsetenv(saved);
        free(saved);
    }
}

void container_save_search_paths(void)
{
    if (!path_is_folder(STEAM_CONTAINER_MARK))
        set_search_paths(true);
}

void container_forget_search_paths(void)
{
    set_search_paths(false);
}
