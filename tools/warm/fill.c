/* Goes through the sources, again if the cache loses work, and says why some of it is not done. */
#include "base/alloc.h"
#include "base/text.h"
#include "clients/lib/control.h"
#include "tools/common/daemon.h"
#include "tools/warm/warm.h"

#include <stdlib.h>

enum { MOST_PASSES = 3 };

static size_t count_all(const Sources *sources, EntryState state)
{
    size_t count = 0;
    for (size_t i = 0; i < sources->count; i++)
        count += source_count(&sources->items[i], state);
    return count;
}

static void begin_progress(Warm *warm)
{
    const Sources *sources = &warm->sources;
    warm->account.marked_entries =
        warm->repeating ? 0 : count_all(sources, ENTRY_DONE) + count_all(sources, ENTRY_WAITING);
    account_begin_phase(&warm->account, PHASE_WARM, count_all(sources, ENTRY_TO_DO));
}

static void do_open_entries(Warm *warm)
{
    begin_progress(warm);
    warm_modules(warm);
    warm_pipelines(warm);
}

static void change_state(Sources *sources, EntryState from, EntryState to)
{
    for (size_t i = 0; i < sources->count; i++)
        source_change_state(&sources->items[i], from, to);
}

static void forget_what_is_done(Warm *warm)
{
    change_state(&warm->sources, ENTRY_DONE, ENTRY_TO_DO);
    change_state(&warm->sources, ENTRY_WAITING, ENTRY_TO_DO);
    warm->ledger.took_marks = false;
}

/*
 * The daemon guards from eviction only what this run has asked for. So ask for what the marks
 * vouch for before any new work, which passes for damaged meanwhile, with no marks being written.
 */
static void guard_marked_work(Warm *warm)
{
    change_state(&warm->sources, ENTRY_TO_DO, ENTRY_DAMAGED);
    forget_what_is_done(warm);
    warm->repeating = warm->ledger.paused = true;
    do_open_entries(warm);
    warm->repeating = warm->ledger.paused = false;
    change_state(&warm->sources, ENTRY_DAMAGED, ENTRY_TO_DO);
}

/* After a loss, all is asked for again: what is still there is a hit. */
static void run_passes(Warm *warm)
{
    for (unsigned pass = 1;; pass++) {
        do_open_entries(warm);
        if (ledger_end(warm) == VERDICT_SETTLED)
            return;
        if (pass == MOST_PASSES) {
            account_trouble(&warm->account, "the cache keeps losing what is stored in it");
            return;
        }
        warm->repeating = true;
        forget_what_is_done(warm);
        ledger_begin(warm);
    }
}

static void explain_full_cache(Warm *warm)
{
    uint64_t needed = warm->account.needed_cap = warm_estimate_cap(warm);
    char *reason = warm_full_cache_advice(&warm->ledger.cache, needed, "warm");
    account_trouble(&warm->account, reason);
    free(reason);
}

static void note_problem(void *context, const ProtocolStat *stat)
{
    if (!protocol_is_text(stat->name, "problem"))
        return;
    char *reason = alloc_format("the daemon cannot store its results: %.*s", (int)stat->text.size,
                                (const char *)stat->text.data);
    account_trouble(context, reason);
    free(reason);
}

/* A daemon that is too old to vouch for its work has still done it. */
static void explain_unknown_cache(Warm *warm)
{
    Attempt attempt = daemon_attempt(DAEMON_BRIEF_MS);
    if (!control_stats(warm->remote.client, note_problem, &warm->account, &attempt))
        account_trouble(&warm->account, attempt.reason);
    progress_hide(&warm->account.progress);
    if (!warm->account.trouble)
        text_complain("warning: nothing is noted as done: %s", warm->ledger.failure.reason);
}

void warm_fill_cache(Warm *warm)
{
    ledger_begin(warm);
    warm_scan(warm);
    if (warm->ledger.took_marks && warm_may_fill_cache(warm))
        guard_marked_work(warm);
    run_passes(warm);
    if (warm->full)
        explain_full_cache(warm);
    else if (!warm->ledger.known && !warm->unserved && !warm->remote.abandoned)
        explain_unknown_cache(warm);
    size_t left = count_all(&warm->sources, ENTRY_TO_DO);
    if (!warm->account.failed && left > source_count(warm->sources.items, ENTRY_TO_DO))
        account_trouble(&warm->account, "the daemon did not keep every result; warm again");
}
