/*
 * A warm-up: the SPVCACHE_BACKGROUND requests of one client, from warm_up_begin on. Not exported.
 *
 * To make room it evicts only what earlier warm-ups stored and what no application has used for a
 * week, and never what it has itself stored or found present. Past that, its misses are answered
 * with SPVCACHE_CACHE_FULL, while its hits go on. The daemon stores behind its replies, so some
 * thousands of answers before that may not have been kept: only warm_up_check says what is on disk.
 *
 * To mark files as done:
 *  1. Call warm_up_begin. A file may be skipped if its mark has this `generation` and
 *     `optimizer_version`, and no more `entries` than there are now (an older copy of the cache).
 *  2. Now and then, and at the end, note which files have had all their answers and then call
 *     warm_up_check. If `intact`, all those files, also those of earlier checks, may be marked with
 *     the new state. If not, it never will be again: stop, or begin anew.
 *  3. Skipped files were not found present, so they can be evicted. If `generation` has changed
 *     since step 1, go through them after all.
 */
#ifndef SPVCACHE_LIB_WARM_UP_H
#define SPVCACHE_LIB_WARM_UP_H

#include "clients/lib/attempt.h"

typedef struct WarmUpState {
    /* Changes when this user loses an entry from the disk, and differs between caches. Restarts and
     * new entries leave it as it is. 0, which no mark should match, while the user has no entry. */
    uint64_t generation;
    uint64_t optimizer_version;
    uint64_t entries;
    uint64_t bytes;     /* of this user's originals and results */
    uint64_t max_bytes; /* the cap */
    /* How much of the cap 100 such bytes take. A full cache holds nothing that may go, so the cap
     * needed is about max_bytes + (originals and results still to store) * disk_percent / 100. */
    uint64_t disk_percent;
    /* All that this warm-up has stored or found is on disk. False after a refusal at the cap, a
     * failed write, a `clear`, a restart of the daemon, or an eviction by somebody else. */
    bool intact;
    bool full; /* the cap has refused some of it */
} WarmUpState;

/*
 * Both wait for the daemon to commit what it has answered, which costs a sync: check about once a
 * second at most. They fail with SPVCACHE_FAILED and a reason if the daemon cannot store;
 * requests are still answered then, but nothing may be marked.
 * Other threads may use the client meanwhile.
 */
bool warm_up_begin(SpvcacheClient *client, WarmUpState *state, Attempt *attempt);
bool warm_up_check(SpvcacheClient *client, WarmUpState *state, Attempt *attempt);

#endif
