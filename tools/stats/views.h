/* The ways to show a snapshot, each on standard output. */
#ifndef SPVCACHE_TOOLS_STATS_VIEWS_H
#define SPVCACHE_TOOLS_STATS_VIEWS_H

#include "tools/stats/snapshot.h"

/* For people: the totals, with bars on a terminal. At most that many games and applications get a
 * line. */
void stats_print_summary(const Snapshot *snapshot, size_t most_applications);

/* These two show whatever the daemon sends, so a newer daemon's counters appear too. */
void stats_print_list(const Snapshot *snapshot);
void stats_print_json(const Snapshot *snapshot);

void stats_print_prometheus(const Snapshot *snapshot);

#endif
