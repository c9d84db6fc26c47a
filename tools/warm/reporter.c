/* What is printed while a warm-up runs. */
#include "tools/warm/reporter.h"

#include "tools/common/json.h"
#include "tools/common/text.h"
#include "tools/warm/forms.h"

#include <inttypes.h>

#define JSON_SECONDS 0.25

enum { WARNINGS_PER_ARCHIVE = 10 };

Reporter reporter_begin(const WarmSettings *settings)
{
    return (Reporter){
        .progress_json = settings->progress_json,
        .started = progress_clock(),
        .report = {.stream = stdout, .json = settings->json, .uses_cache = true},
    };
}

static void add_game(JsonLine *line, const Game *game)
{
    if (game) {
        json_count(line, "app_id", game->id);
        json_string(line, "game", game->name);
    }
}

static void print_progress(Reporter *reporter)
{
    Progress *progress = &reporter->progress;
    double rate = progress_rate(progress);
    JsonLine line = json_begin(stdout);
    json_string(&line, "event", "progress");
    json_string(&line, "phase", reporter->phase == PHASE_SCAN ? "scan" : "warm");
    json_count(&line, "done", progress->done);
    json_count(&line, "total", progress->total);
    if (rate > 0) {
        json_seconds(&line, "rate", rate);
        json_seconds(&line, "seconds_left", (double)(progress->total - progress->done) / rate);
    }
    add_game(&line, reporter->game);
    json_end(&line);
    reporter->printed = progress_clock();
}

void reporter_begin_phase(Reporter *reporter, Phase phase, size_t total)
{
    progress_hide(&reporter->progress);
    reporter->phase = phase;
    reporter->game = NULL;
    reporter->progress = progress_begin(total, true);
    reporter->progress.unit = phase == PHASE_SCAN ? " MiB listed" : NULL;
    if (reporter->progress_json && (total > 0 || phase == PHASE_WARM))
        print_progress(reporter);
}

void reporter_advance_to(Reporter *reporter, size_t done)
{
    Progress *progress = &reporter->progress;
    done = done < progress->total ? done : progress->total;
    if (done <= progress->done)
        return;
    progress_advance(progress, done - progress->done);
    if (reporter->progress_json &&
        (progress->done == progress->total || progress_clock() - reporter->printed >= JSON_SECONDS))
        print_progress(reporter);
}

void reporter_note_game(Reporter *reporter, const Game *game)
{
    if (game == reporter->game)
        return;
    reporter->game = game;
    reporter->printed = reporter->progress.drawn = 0; /* so that the next step shows it */
    reporter->progress.subject = game ? game->name : NULL;
}

static bool may_warn(Source *source)
{
    return source->warnings++ < WARNINGS_PER_ARCHIVE;
}

static void print_archived(const Source *source, size_t place, const Outcome *outcome)
{
    char hash[17];
    snprintf(hash, sizeof hash, "%016" PRIx64, source->contents.modules[place].hash);
    JsonLine line = report_begin_json(stdout, source->path, hash, outcome);
    json_string(&line, "cache", outcome->hit ? "hit" : "miss");
    add_game(&line, source->game);
    json_end(&line);
}

/* An archive is as the application recorded it, so a bad module in it is no fault of the user's. */
static void report_archived(Reporter *reporter, Source *source, size_t place,
                            const Outcome *outcome)
{
    report_count(&reporter->report, outcome);
    if (reporter->report.json)
        print_archived(source, place, outcome);
    if (outcome->status == OPTIMIZE_INVALID && outcome->reason && may_warn(source))
        text_complain("%s: warning: module %016" PRIx64 ": %s", source->path,
                      source->contents.modules[place].hash, outcome->reason);
}

/* A module with no result of its own counts as unchanged, and any other as a hit. */
static Outcome recall_outcome(Reporter *reporter, const Module *module, bool has_result)
{
    Outcome outcome = {
        .status = module->status,
        .in_bytes = module->in_bytes,
        .out_bytes = has_result ? module->out_bytes : module->in_bytes,
        .seconds = module->seconds,
        .hit = has_result && module->status != OPTIMIZE_INVALID,
    };
    if (!has_result && (module->forms & FORM_VARIANTS)) {
        reporter->only_variants++;
        outcome.reason = "only its variants are stored";
    } else if (!has_result) {
        reporter->cannot_gain++;
        outcome.reason = "it cannot gain, so the layer does not ask for it";
    }
    return outcome;
}

void reporter_module(Reporter *reporter, Source *source, size_t place, const Outcome *outcome)
{
    if (reporter->is_repeating)
        return;
    const Module *module = &source->contents.modules[place];
    bool has_result =
        module->status == OPTIMIZE_INVALID || (module->forms & (FORM_WHOLE | FORM_FOR_LAYER));
    Outcome shown = outcome && has_result ? *outcome : recall_outcome(reporter, module, has_result);
    if (source->path) {
        report_archived(reporter, source, place, &shown);
        return;
    }
    reporter->failed |= shown.status == OPTIMIZE_INVALID;
    report_module(&reporter->report, &source->jobs.jobs[place], &shown);
}

void reporter_variants(Reporter *reporter, const VariantCounts *counts)
{
    if (reporter->is_repeating)
        return;
    reporter->variants.asked += counts->asked;
    reporter->variants.hits += counts->hits;
    reporter->variants.invalid += counts->invalid;
}

void reporter_problem(Reporter *reporter, Source *source, const FozProblem *problem)
{
    bool is_error = problem->cause == FOZ_SYSTEM;
    bool is_first_error = is_error && !reporter->failed;
    reporter->failed |= is_error;
    if (!is_first_error && (reporter->is_repeating || !may_warn(source)))
        return;
    text_complain("%s: %s%s", source->path, is_error ? "" : "warning: ", problem->message);
    source->damage_shown += !is_error;
}
