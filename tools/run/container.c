/* The list of folders that pressure-vessel mounts for the game. */
#include "tools/run/container.h"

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
