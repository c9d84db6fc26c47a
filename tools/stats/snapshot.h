/* The statistics at one moment: from the daemon, or else from the file that the last one left. */
#ifndef SPVCACHE_TOOLS_STATS_SNAPSHOT_H
#define SPVCACHE_TOOLS_STATS_SNAPSHOT_H

#include "clients/lib/attempt.h"
#include "protocol/counts.h"
#include "tools/launches/history.h"

typedef struct Snapshot {
    History history;       /* the launches, which no daemon knows of */
    ProtocolBytes current; /* empty unless a daemon answered */
    ProtocolBytes totals;  /* with the size of the cache; empty if there is no file either */
    bool answered;
    Attempt failure; /* if none did */
    char *blocks[2];
} Snapshot;

void snapshot_take(Snapshot *snapshot);
void snapshot_release(Snapshot *snapshot);

/* True if it failed because no daemon is there, rather than because one is in trouble. */
bool snapshot_found_no_daemon(const Snapshot *snapshot);

#endif
