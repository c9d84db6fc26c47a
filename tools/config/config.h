/* What `spvcache config` does. */
#ifndef SPVCACHE_TOOLS_CONFIG_CONFIG_H
#define SPVCACHE_TOOLS_CONFIG_CONFIG_H

#include "settings/settings.h"

typedef struct ConfigSettings {
    const char *key;                  /* of the one setting to show; NULL for all */
    const char *flags[SETTING_COUNT]; /* the daemon's, as they were typed */
    const char *game;                 /* a name or a Steam id; NULL to list every game's section */
    bool system;
    bool json;
} ConfigSettings;

/* Complains and returns false if the file or a variable has a mistake. */
bool config_show(const ConfigSettings *wanted);

/* Sets max-size to the cap that the cache remembers, if a daemon that starts would keep that. */
void config_recall_cap(Settings *settings);

#endif
