/* Steam's container, pressure-vessel, which shows a game only some of the host's folders. */
#ifndef SPVCACHE_TOOLS_RUN_CONTAINER_H
#define SPVCACHE_TOOLS_RUN_CONTAINER_H

#include <stdbool.h>

/* True where the container has its own. It imports layers from the host's by itself. */
bool container_reserves(const char *folder);

/* Has the folder appear under the same absolute path in any container that the program enters. */
void container_share(const char *folder);

/* The same for the folder that holds `path`. Sharing a socket alone would outlast no restart. */
void container_share_parent(const char *path);

/* The container replaces the variables by which drivers are found; a replay needs the host's. */
void container_save_search_paths(void);
void container_forget_search_paths(void);

#endif
