/* Takes the steps of run.h, and takes them again if the cache loses some of the work. */
#include "tools/warm/warm.h"

#include "tools/warm/marks.h"
#include "tools/warm/run.h"

enum { MOST_PASSES = 3, DAYS_TO_KEEP_MARKS = 90 };

/* A module is up to four times its entry, and is stored with its result. */
enum { MOST_STORED_PER_ENTRY_BYTE = 8 };

/* An unread pipeline is taken to add as much as an average module. */
static bool may_fill_cache(const Warm *warm)
{
    double bytes = 0;
    double new_bytes = 0;
    size_t modules = 0;
    size_t unread = 0;
    for (size_t number = 0; number < warm->sources.count; number++) {
        const Source *source = &warm->sources.items[number];
        for (size_t i = 0; i < source->contents.module_count; i++, modules++) {
            const Module *module = &source->contents.modules[i];
            bytes += module->entry_size;
            new_bytes += module->state == MODULE_TO_DO ? module->entry_size : 0;
        }
        unread += source_count_unread(source);
    }
    new_bytes += modules > 0 ? (double)unread * bytes / (double)modules : 0;
    return new_bytes > 0 &&
           demand_may_fill(&warm->sender.cache, new_bytes * MOST_STORED_PER_ENTRY_BYTE);
}

static void do_what_is_left(Warm *warm)
{
    size_t left = 0;
    size_t done = 0;
    for (size_t i = 0; i < warm->sources.count; i++) {
        const Source *source = &warm->sources.items[i];
        const Listing *listing = &source->contents.listing;
        size_t unread = source_count_unread(source);
        left += source_count_modules(source, MODULE_TO_DO) + unread;
        done += source_count_modules(source, MODULE_DONE) + listing->pipelines -
                listing->damaged_pipelines - unread;
    }
    if (!warm->reporter.is_repeating)
        warm->reporter.done_earlier = done;
    reporter_begin_phase(&warm->reporter, PHASE_WARM, left);
    if (!sender_has_stopped(&warm->sender))
        warm_read_pipelines(warm);
    warm_send_modules(warm);
    warm_release_variants(warm);
    warm->reporter.is_repeating = true;
}

/* False if the cache has lost some of the work, or the run has stopped. */
static bool run_pass(Warm *warm, bool may_use_marks)
{
    warm->demand = (Demand){0};
    warm_scan(warm, sender_begin(&warm->sender) && may_use_marks);
    /* The daemon guards from eviction only what this run asks for, and not what it skips. */
    if (warm->used_marks && may_fill_cache(warm))
        warm_scan(warm, false);
    warm->next_marking = progress_clock() + 1;
    warm_reopen_pipelines(warm);
    do
        do_what_is_left(warm);
    while (!sender_has_stopped(&warm->sender) && warm_reopen_pipelines(warm));
    return marks_save(warm);
}

static void fill_cache(Warm *warm)
{
    Sender *sender = &warm->sender;
    for (int pass = 1; !run_pass(warm, pass == 1) && !sender_has_stopped(sender); pass++) {
        if (pass == MOST_PASSES) {
            sender_fail(sender, "the cache keeps losing what is stored in it");
            break;
        }
    }
    marks_prune(DAYS_TO_KEEP_MARKS);
    warm->reporter.needed_cap = demand_advise(sender, warm->demand, "warm");
    for (size_t i = 1; i < warm->sources.count && !warm->reporter.failed; i++)
        if (warm->sources.items[i].is_incomplete)
            sender_fail(sender, "the daemon did not keep every result; warm again");
}

bool warm_run(const WarmSettings *settings)
{
    Warm warm = {
        .settings = settings,
        .sender = sender_open(settings->jobs),
        .reporter = reporter_begin(settings),
    };
    warm.sources = sources_collect(settings);
    warm.reporter.failed = warm.sources.failed;
    if (warm.sources.count > 1 || warm.sources.items->jobs.count > 0)
        fill_cache(&warm);
    reporter_end(&warm.reporter, &warm.sources, warm.sender.failure);
    sources_release(&warm.sources);
    sender_close(&warm.sender);
    return !warm.reporter.failed;
}
