/* The folder for what must outlast a cache's own folder: its denials. */
#ifndef SPVCACHE_DAEMON_STATE_FOLDER_H
#define SPVCACHE_DAEMON_STATE_FOLDER_H

#include <limits.h>
#include <stdbool.h>

/* Leaves `path` empty if the environment gives no place. Neither folder need exist. */
void state_folder_find(char path[PATH_MAX], const char *cache_dir, bool system);

#endif
