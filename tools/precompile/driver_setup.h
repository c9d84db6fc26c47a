/*
 * How to start spvcache-replay so that it gets the driver, the settings and the cache that a game
 * gets. Nothing here starts Vulkan or changes this process's variables.
 */
#ifndef SPVCACHE_TOOLS_PRECOMPILE_DRIVER_SETUP_H
#define SPVCACHE_TOOLS_PRECOMPILE_DRIVER_SETUP_H

#include "base/bytes.h"
#include "replay/outcome.h"
#include "tools/common/word_list.h"

#include <stdbool.h>

typedef struct DriverRequest {
    /* As the layer captured it. If it is empty, the caller's variables and the hints stand in. */
    BorrowedBytes environment;
    bool is_launching; /* the caller is about to start the game, so its variables are newer */

    /* Hints, each of which may be NULL or 0. */
    const char *name; /* the game's, which is often its executable's */
    uint32_t steam_id;
    const char *archive; /* Steam keeps a game's driver cache beside its archives */
} DriverRequest;

/* It is there while NVIDIA's own kernel module is loaded. */
#define NVIDIA_MODULE "/sys/module/nvidia"

typedef enum DriverFamily { DRIVER_MESA, DRIVER_NVIDIA, DRIVER_AMD } DriverFamily;

/* Sentences here have no capital and no full stop. They may hold a game's bytes. */
typedef struct DriverSetup {
    char *obstacle;    /* why the game cannot find what a child compiles, or NULL */
    const char *doubt; /* why it may not, even if a child finds it; or NULL */
    unsigned bits;
    ReplayGpu gpu;
    DriverFamily family;
    bool takes_one_child; /* a second at the same time would fill a cache of its own */

    /* For the driver_* files alone. */
    WordList variables;
    WordList facts;
    bool keeps_callers_layers;
} DriverSetup;

/* Cheap. Even with an obstacle, the setup can be given to driver_stamp and driver_cache. */
DriverSetup driver_setup_open(const DriverRequest *request);
void driver_setup_close(DriverSetup *setup);

/* The child's value of a variable, or NULL. */
const char *driver_setup_get(const DriverSetup *setup, const char *name);

/* Whether a variable of the child's is one of the words that Mesa takes for true. */
bool driver_setup_is_on(const DriverSetup *setup, const char *name);

/* The folder in which the driver makes its cache's own, as this process sees it. Free it. */
char *driver_setup_cache_parent(const DriverSetup *setup);

/*
 * Why the driver that a child found is not as the game's was, though neither it nor its settings
 * have changed since; or NULL. The child must have given the game's application and engine.
 */
const char *driver_setup_mismatch(const DriverSetup *setup, const ReplayDriver *found);

/* For ID/fozpipelinesv6/ARCHIVE, the folder ID, which the caller frees; else NULL. */
char *driver_steam_folder_of_archive(const char *archive);

#endif
