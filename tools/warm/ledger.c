/* Writes marks, but only for what the daemon vouches that it has on disk. */
#include "base/text.h"
#include "tools/common/daemon.h"
#include "tools/warm/marks.h"
#include "tools/warm/warm.h"

#include <string.h>

/* A mark is written whole each time, so long ones are written less often. */
enum { ENTRIES_PER_SECOND_OF_PAUSE = 50000, DAYS_TO_KEEP_MARKS = 90 };

static size_t count_entries(const Source *source)
{
    return source->contents.module_count + source->contents.pipeline_count;
}

void ledger_begin(Warm *warm)
{
    Ledger *ledger = &warm->ledger;
    *ledger = (Ledger){.cannot_write = ledger->cannot_write, .next_look = progress_clock() + 1};
    if (!remote_reach(&warm->remote))
        return;
    ledger->failure = daemon_attempt(DAEMON_PATIENT_MS);
    ledger->known = warm_up_begin(warm->remote.client, &ledger->cache, &ledger->failure);
    ledger->at_start = ledger->cache;
}

/* The daemon watches over what this run has asked for, but not over what marks let it skip. */
static bool is_sound(const Ledger *ledger)
{
    return ledger->cache.intact &&
           (!ledger->took_marks || ledger->cache.generation == ledger->at_start.generation);
}

static void write_marks(Warm *warm)
{
    Ledger *ledger = &warm->ledger;
    for (size_t i = 0; i < warm->sources.count && !ledger->cannot_write; i++) {
        Source *source = &warm->sources.items[i];
        if (source->marked == ledger->cache.generation ||
            (!source->path && count_entries(source) == 0))
            continue;
        int error = marks_write(source, warm->options, &ledger->cache);
        if (error != 0) {
            progress_hide(&warm->account.progress);
            text_complain("warning: cannot note what is done, so the next run will be slower: %s",
                          strerror(error));
            ledger->cannot_write = true;
        }
        source->marked = ledger->cache.generation;
        ledger->next_look += (double)count_entries(source) / ENTRIES_PER_SECOND_OF_PAUSE;
    }
}

static void look(Warm *warm)
{
    Ledger *ledger = &warm->ledger;
    WarmUpState cache;
    ledger->failure = daemon_attempt(DAEMON_PATIENT_MS);
    ledger->known = warm_up_check(warm->remote.client, &cache, &ledger->failure);
    ledger->next_look = progress_clock() + 1;
    if (!ledger->known)
        return;
    ledger->cache = cache;
    if (cache.full)
        warm->full = true;
    if (is_sound(ledger) && cache.generation != 0)
        write_marks(warm);
}

void ledger_note(Warm *warm, Source *source)
{
    Ledger *ledger = &warm->ledger;
    source->marked = 0;
    ledger->has_news = true;
    if (ledger->known && !ledger->paused && crew_goes_on(warm) &&
        progress_clock() >= ledger->next_look)
        look(warm);
}

Verdict ledger_end(Warm *warm)
{
    Ledger *ledger = &warm->ledger;
    if (!ledger->has_news || warm->unserved || warm->remote.abandoned)
        return VERDICT_SETTLED;
    look(warm);
    marks_prune(DAYS_TO_KEEP_MARKS);
    bool lost = ledger->known ? !is_sound(ledger) : ledger->failure.status == SPVCACHE_UNAVAILABLE;
    return lost && !warm->full ? VERDICT_LOST : VERDICT_SETTLED;
}
