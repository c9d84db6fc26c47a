/* What is printed at the end of a warm-up, for people or for a launcher. */
#include "tools/common/json.h"
#include "tools/common/text.h"
#include "tools/warm/reporter.h"

#include <inttypes.h>

typedef struct Totals {
    size_t archives;
    size_t distinct_modules; /* in the archives, by Fossilize's hash */
    size_t pipelines;
    size_t missing;
    size_t damaged;
} Totals;

static size_t count_damaged(const Source *source)
{
    const Listing *listing = &source->contents.listing;
    return listing->gaps + listing->later_gaps + listing->damaged_pipelines +
           source_count_modules(source, MODULE_DAMAGED);
}

/* Of one game's archives, or with NULL of all. */
static Totals add_up(const Sources *sources, const Game *game)
{
    Totals totals = {0};
    Index hashes = {0};
    for (size_t number = 1; number < sources->count; number++) {
        const Source *source = &sources->items[number];
        const Contents *contents = &source->contents;
        if (game && source->game != game)
            continue;
        totals.archives++;
        totals.pipelines += contents->listing.pipelines;
        totals.missing += contents->pipeline_count - source_count_unread(source);
        totals.damaged += count_damaged(source);
        for (size_t i = 0; i < contents->module_count; i++)
            totals.distinct_modules +=
                contents->modules[i].state != MODULE_DAMAGED &&
                (sources->count == 2 || index_add(&hashes, contents->modules[i].hash, 0));
    }
    index_free(&hashes);
    return totals;
}

static void warn_of_unshown_damage(const Sources *sources)
{
    for (const Source *source = sources->items; source < sources->items + sources->count;
         source++) {
        size_t damaged = count_damaged(source);
        if (damaged > source->damage_shown)
            text_complain("%s: warning: %zu damaged entr%s skipped in all", source->path, damaged,
                          damaged == 1 ? "y" : "ies");
    }
}

static void print_contents(const Totals *totals)
{
    printf("%zu archive%s: %zu distinct module%s, %zu pipeline%s", totals->archives,
           text_plural(totals->archives), totals->distinct_modules,
           text_plural(totals->distinct_modules), totals->pipelines,
           text_plural(totals->pipelines));
}

static void print_games(const Sources *sources)
{
    for (size_t i = 0; i < sources->game_count; i++) {
        Totals totals = add_up(sources, sources->games[i]);
        text_write(stdout, sources->games[i]->name);
        printf(" (%" PRIu32 "), ", sources->games[i]->id);
        print_contents(&totals);
        putchar('\n');
    }
}

static void add_games(JsonLine *line, const Sources *sources)
{
    JsonObjects games = json_objects_begin(line, "games");
    for (size_t i = 0; i < sources->game_count; i++) {
        Totals totals = add_up(sources, sources->games[i]);
        JsonLine game = json_objects_add(&games);
        json_count(&game, "app_id", sources->games[i]->id);
        json_string(&game, "game", sources->games[i]->name);
        json_count(&game, "archives", totals.archives);
        json_count(&game, "distinct_modules", totals.distinct_modules);
        json_count(&game, "pipelines", totals.pipelines);
    }
    json_objects_end(&games);
}

static void print_archives(const Reporter *reporter, const Totals *totals)
{
    const VariantCounts *variants = &reporter->variants;
    print_contents(totals);
    if (reporter->cannot_gain > 0)
        printf("; %zu module%s cannot gain", reporter->cannot_gain,
               text_plural(reporter->cannot_gain));
    if (reporter->only_variants > 0)
        printf("; %zu stored only as variants", reporter->only_variants);
    printf("; %zu variant%s asked for", variants->asked, text_plural(variants->asked));
    if (variants->hits > 0)
        printf(", %zu in the cache already", variants->hits);
    if (variants->invalid > 0)
        printf(", %zu invalid", variants->invalid);
    if (totals->missing > 0)
        printf("; %zu stage%s without a module", totals->missing, text_plural(totals->missing));
    if (totals->damaged > 0)
        printf("; %zu damaged", totals->damaged);
    if (reporter->done_earlier > 0)
        printf("; %zu done by an earlier run", reporter->done_earlier);
    putchar('\n');
}

static const char *result_name(const Reporter *reporter)
{
    if (reporter->needed_cap > 0)
        return "cache_full";
    return reporter->failed ? "failed" : "done";
}

static void print_json(const Reporter *reporter, const Totals *totals, const Sources *sources,
                       const char *failure)
{
    const Report *report = &reporter->report;
    const size_t *counts = report->by_status;
    const struct {
        const char *key;
        uint64_t value;
    } numbers[] = {
        {"modules",
         counts[OPTIMIZE_OPTIMIZED] + counts[OPTIMIZE_UNCHANGED] + counts[OPTIMIZE_INVALID]},
        {"optimized", counts[OPTIMIZE_OPTIMIZED]},
        {"unchanged", counts[OPTIMIZE_UNCHANGED]},
        {"invalid", counts[OPTIMIZE_INVALID]},
        {"cannot_gain", reporter->cannot_gain},
        {"only_variants", reporter->only_variants},
        {"hits", report->hits},
        {"in_bytes", report->in_bytes},
        {"out_bytes", report->out_bytes},
        {"archives", totals->archives},
        {"distinct_modules", totals->distinct_modules},
        {"pipelines", totals->pipelines},
        {"variants", reporter->variants.asked},
        {"variant_hits", reporter->variants.hits},
        {"invalid_variants", reporter->variants.invalid},
        {"stages_without_module", totals->missing},
        {"damaged", totals->damaged},
        {"done_earlier", reporter->done_earlier},
        {"skipped_files", sources->skipped},
    };
    JsonLine line = json_begin(stdout);
    json_string(&line, "event", "summary");
    json_string(&line, "result", result_name(reporter));
    json_string(&line, "reason", failure ? failure : "");
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        json_count(&line, numbers[i].key, numbers[i].value);
    if (reporter->needed_cap > 0)
        json_count(&line, "needed_bytes", reporter->needed_cap);
    json_seconds(&line, "seconds", progress_clock() - reporter->started);
    add_games(&line, sources);
    json_end(&line);
}

void reporter_end(Reporter *reporter, const Sources *sources, const char *failure)
{
    progress_hide(&reporter->progress);
    if (failure)
        reporter->failed = !text_complain("warm-up stopped: %s", failure);
    warn_of_unshown_damage(sources);
    Totals totals = add_up(sources, NULL);
    if (reporter->progress_json) {
        print_json(reporter, &totals, sources, failure);
    } else if (!reporter->report.json) {
        print_games(sources);
        report_summary(&reporter->report, sources->skipped, progress_clock() - reporter->started);
        if (totals.archives > 0)
            print_archives(reporter, &totals);
    }
    report_release(&reporter->report);
}
