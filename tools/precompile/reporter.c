#include "tools/precompile/reporter.h"

#include "tools/common/text.h"
#include "tools/launches/report.h"
#include "tools/precompile/wording.h"

#include <inttypes.h>
#include <stdlib.h>

#define JSON_SECONDS 0.25

enum { MOST_SKIPS_SHOWN = 10 };

static const char *const state_names[PIPELINE_STATES] = {
    [PIPELINE_TO_DO] = "to_do",     [PIPELINE_UNCHECKED] = "unchecked",
    [PIPELINE_READY] = "ready",     [PIPELINE_UNVERIFIED] = "unverified",
    [PIPELINE_MISSING] = "missing", [PIPELINE_UNSUPPORTED] = "unsupported",
    [PIPELINE_INVALID] = "invalid", [PIPELINE_FAILED] = "failed",
    [PIPELINE_SKIPPED] = "skipped",
};

static JsonLine begin_event(const char *event)
{
    JsonLine line = json_begin(stdout);
    json_string(&line, "event", event);
    return line;
}

static void print_progress(PrecompileReporter *reporter)
{
    const Progress *progress = &reporter->progress;
    double rate = progress_rate(progress);
    JsonLine line = begin_event("progress");
    json_string(&line, "phase", reporter->is_checking ? "check" : "compile");
    json_count(&line, "done", progress->done);
    json_count(&line, "total", progress->total);
    if (rate > 0) {
        json_seconds(&line, "rate", rate);
        json_seconds(&line, "seconds_left", (double)(progress->total - progress->done) / rate);
    }
    launch_report_add_game(&line, &reporter->target->game);
    json_end(&line);
    reporter->printed = progress_clock();
}

void precompile_report_pass(PrecompileReporter *reporter, const Target *target, bool is_checking,
                            size_t total)
{
    progress_hide(&reporter->progress);
    reporter->target = target;
    reporter->is_checking = is_checking;
    reporter->progress = progress_begin(total, true);
    reporter->progress.unit = is_checking ? " checked" : NULL;
    reporter->progress.subject = target->game.name;
    if (reporter->settings->progress_json && total > 0)
        print_progress(reporter);
}

/* What a dead child has lost is dealt with twice, so the count could pass its total. */
void precompile_report_step(PrecompileReporter *reporter)
{
    Progress *progress = &reporter->progress;
    if (progress->done == progress->total)
        return;
    progress_advance(progress, 1);
    if (reporter->settings->progress_json &&
        (progress->done == progress->total || progress_clock() - reporter->printed >= JSON_SECONDS))
        print_progress(reporter);
}

static void print_pause(const PrecompileReporter *reporter, const char *reason)
{
    if (reporter->settings->progress_json) {
        JsonLine line = begin_event("paused");
        json_string(&line, "reason", reason);
        json_end(&line);
    }
}

void precompile_report_pause(PrecompileReporter *reporter, const MachineWatch *machine)
{
    bool on_battery = machine->cause == PAUSE_BATTERY;
    print_pause(reporter, machine->cause == PAUSE_GAME ? "game" : on_battery ? "battery" : "busy");
    if (machine->cause == PAUSE_GAME)
        text_complain("paused while %s runs; 'precompile --now' does not wait", machine->game.name);
    else
        text_complain("paused while the machine is %s", on_battery ? "on battery" : "busy");
}

void precompile_report_other_run(PrecompileReporter *reporter, const Target *target)
{
    print_pause(reporter, "other_run");
    text_complain("waiting for another run, which is precompiling %s", target->game.name);
}

static const char *skip_name(const Skip *skip)
{
    return skip->outcome.result == REPLAY_TIMED_OUT       ? "timed_out"
           : skip->outcome.result == REPLAY_OUT_OF_MEMORY ? "out_of_memory"
                                                          : "crashed";
}

static Label pipeline_name(const Skip *skip)
{
    Label label;
    snprintf(label.text, sizeof label.text, "%016" PRIx64, skip->pipeline);
    return label;
}

static void add_counts(JsonLine *line, const Result *result, uint64_t compiled)
{
    json_count(line, "pipelines", result->pipelines);
    json_count(line, "compiled", compiled);
    for (PipelineState state = 0; state < PIPELINE_STATES; state++)
        if (state_names[state])
            json_count(line, state_names[state], result->counts[state]);
}

static void print_json(const Target *target, const Result *result)
{
    JsonLine line = json_begin(stdout);
    launch_report_add_game(&line, &target->game);
    if (target->game.program[0] != '\0')
        json_path(&line, "program", target->game.program);
    json_string(&line, "state", wording_verdict_name(result->verdict));
    json_string(&line, "cause", result->cause);
    add_counts(&line, result, target->compiled);
    json_count(&line, "unrecorded", target->unrecorded);
    json_bool(&line, "damaged", result->is_damaged);
    JsonObjects reasons = json_objects_begin(&line, "reasons");
    for (size_t i = 0; i < result->reason_count; i++) {
        JsonLine reason = json_objects_add(&reasons);
        json_string(&reason, "kind", state_names[result->reasons[i].state]);
        json_string(&reason, "reason", result->reasons[i].detail);
        json_count(&reason, "count", result->reasons[i].count);
    }
    json_objects_end(&reasons);
    JsonObjects skips = json_objects_begin(&line, "skips");
    for (size_t i = 0; i < result->skip_count; i++) {
        JsonLine skip = json_objects_add(&skips);
        json_string(&skip, "pipeline", pipeline_name(&result->skips[i]).text);
        json_string(&skip, "kind", skip_name(&result->skips[i]));
        json_string(&skip, "reason", result->skips[i].outcome.detail);
    }
    json_objects_end(&skips);
    json_end(&line);
}

static void print_text(const Target *target, const Result *result)
{
    char *summary = wording_summary(result, target->unrecorded);
    launch_report_print_game(stdout, &target->game);
    text_line(": %s", summary);
    free(summary);
    if (target->compiled > 0)
        text_line("  %" PRIu64 " compiled now", target->compiled);
    for (const ReasonCount *each = result->reasons; each < result->reasons + result->reason_count;
         each++)
        text_line("  %" PRIu64 " %s: %s", each->count, state_names[each->state], each->detail);
    for (size_t i = 0; i < result->skip_count && i < MOST_SKIPS_SHOWN; i++)
        text_line("  skipped pipeline %s: %s", pipeline_name(&result->skips[i]).text,
                  result->skips[i].outcome.detail);
    if (result->counts[PIPELINE_SKIPPED] + result->counts[PIPELINE_FAILED] > 0)
        text_line("  'spvcache precompile --retry' tries these again, as does a new driver");
}

bool precompile_report_target(PrecompileReporter *reporter, const Target *target)
{
    progress_hide(&reporter->progress);
    Result result = target_result(target);
    if (reporter->settings->json)
        print_json(target, &result);
    else if (!reporter->settings->progress_json)
        print_text(target, &result);
    result_merge(&reporter->total, &result);
    reporter->compiled += target->compiled;
    reporter->targets++;
    bool is_complete = result_is_complete(&result);
    result_free(&result);
    return is_complete;
}

void precompile_report_end(PrecompileReporter *reporter, const char *result)
{
    if (reporter->settings->progress_json) {
        JsonLine line = begin_event("summary");
        json_string(&line, "result", result);
        json_string(&line, "state", wording_verdict_name(reporter->total.verdict));
        json_string(&line, "reason", reporter->total.cause);
        json_count(&line, "games", reporter->targets);
        add_counts(&line, &reporter->total, reporter->compiled);
        json_end(&line);
    }
    result_free(&reporter->total);
}
