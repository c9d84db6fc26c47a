/* What `spvcache stats` does. */
#ifndef SPVCACHE_TOOLS_STATS_STATS_H
#define SPVCACHE_TOOLS_STATS_STATS_H

#include <stdbool.h>

typedef struct StatsSettings {
    bool verbose; /* at most one of these three */
    bool json;
    bool prometheus;
    unsigned watch_ms; /* 0 to show them once */
} StatsSettings;

/* Watching outlasts the daemon, and ends only with a signal or when nobody takes the output. */
bool stats_show(const StatsSettings *settings);

/* Starts a daemon if need be, since nothing else writes in the cache folder. */
bool stats_zero(void);

#endif
