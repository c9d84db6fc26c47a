/* Finding this user's Steam libraries, and the Fossilize archives of their applications. */
#ifndef SPVCACHE_TOOLS_STEAM_STEAM_H
#define SPVCACHE_TOOLS_STEAM_STEAM_H

#include <stddef.h>
#include <stdint.h>

enum { STEAM_ALL_APPS = 0 };

typedef struct SteamPaths {
    char **paths;
    size_t count;
} SteamPaths;

typedef struct SteamApp {
    uint32_t id;
    char *name;          /* from its manifest, so any bytes; NULL if there is none */
    SteamPaths archives; /* at least one; chosen by name, so still to be identified */
} SteamApp;

typedef struct SteamFault {
    char *file;
    const char *cause;
} SteamFault;

typedef struct Steam {
    SteamPaths libraries;  /* each once; none if Steam is not installed */
    SteamPaths unreadable; /* libraries on missing drives, and folders that cannot be listed */
    SteamApp *apps;        /* those with archives, by rising id */
    size_t app_count;
    SteamFault *faults; /* damaged lists of libraries and manifests, each once */
    size_t fault_count;
} Steam;

/* Looks under HOME and XDG_DATA_HOME for one application or STEAM_ALL_APPS. Prints nothing. */
Steam steam_find(uint32_t app_id);
void steam_free(Steam *steam);

/* The name of an installed application, which can hold any bytes, or NULL. The caller frees it. */
char *steam_app_name(uint32_t app_id);

#endif
