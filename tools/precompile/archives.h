/* The Fossilize archives that a run is given, in sets that share a driver's cache. */
#ifndef SPVCACHE_TOOLS_PRECOMPILE_ARCHIVES_H
#define SPVCACHE_TOOLS_PRECOMPILE_ARCHIVES_H

#include "tools/fossilize/foz.h"

typedef struct ArchiveSet {
    char *steam_folder; /* of the game that they belong to, or NULL */
    char **paths;       /* canonical, each once */
    size_t count;
} ArchiveSet;

/* Starts as zeros. */
typedef struct Archives {
    ArchiveSet *sets;
    size_t count;
    bool failed; /* it has complained of some that should have been there */
} Archives;

/* Adds a file, or all under a folder. Returns NULL, or why there is none; that may lie in `room`.
 */
const char *archives_add_path(Archives *archives, const char *path, FozProblem *room);

/* Adds what Steam has for one application, or for STEAM_ALL_APPS. */
void archives_add_steam(Archives *archives, uint32_t app_id);

#endif
