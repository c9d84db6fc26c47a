/* The per-module report that opt, get and warm share. */
#include "tools/batch/report.h"

#include "tools/common/alloc.h"
#include "tools/common/text.h"

#include <stdlib.h>
#include <string.h>

static const char *const status_names[] = {
    [OPTIMIZE_OPTIMIZED] = "optimized",
    [OPTIMIZE_UNCHANGED] = "unchanged",
    [OPTIMIZE_INVALID] = "invalid",
};

JsonLine report_begin_json(FILE *stream, const char *file, const char *module,
                           const Outcome *outcome)
{
    JsonLine line = json_begin(stream);
    json_path(&line, "file", file);
    if (module)
        json_string(&line, "module", module);
    json_string(&line, "status", status_names[outcome->status]);
    json_string(&line, "reason", outcome->reason ? outcome->reason : "");
    if (outcome->warning)
        json_string(&line, "warning", outcome->warning);
    json_count(&line, "in_bytes", outcome->in_bytes);
    json_count(&line, "out_bytes", outcome->out_bytes);
    json_seconds(&line, "seconds", outcome->seconds);
    json_bool(&line, "fallback", outcome->fallback || outcome->unserved);
    return line;
}

static void print_json(const Report *report, const char *file, const Outcome *outcome)
{
    JsonLine line = report_begin_json(report->stream, file, NULL, outcome);
    if (report->uses_cache)
        json_string(&line, "cache", outcome->hit ? "hit" : "miss");
    json_end(&line);
}

static void print_reason(Report *report, const Job *job, const Outcome *outcome)
{
    if (outcome->status == OPTIMIZE_INVALID) {
        text_complain("%s: %s", job->input, outcome->reason);
    } else if (outcome->unserved) {
        if (report->last_trouble && strcmp(report->last_trouble, outcome->reason) == 0)
            return;
        text_complain("%s: not optimized: %s", job->input, outcome->reason);
        free(report->last_trouble);
        report->last_trouble = alloc_format("%s", outcome->reason);
    } else if (!report->json) {
        text_complain("%s: %s: %s", job->input, status_names[outcome->status], outcome->reason);
    }
}

void report_count(Report *report, const Outcome *outcome)
{
    report->by_status[outcome->status]++;
    report->hits += outcome->hit;
    report->unserved += outcome->unserved;
    if (outcome->status != OPTIMIZE_INVALID) {
        report->in_bytes += outcome->in_bytes;
        report->out_bytes += outcome->out_bytes;
    }
}

void report_module(Report *report, const Job *job, const Outcome *outcome)
{
    report_count(report, outcome);
    if (outcome->warning)
        text_complain("%s: warning: %s", job->input, outcome->warning);
    if (outcome->reason)
        print_reason(report, job, outcome);
    if (report->json)
        print_json(report, job->input, outcome);
}

void report_summary(const Report *report, size_t skipped, double seconds)
{
    if (report->json)
        return;
    const size_t *counts = report->by_status;
    size_t total =
        counts[OPTIMIZE_OPTIMIZED] + counts[OPTIMIZE_UNCHANGED] + counts[OPTIMIZE_INVALID];
    printf("%zu module%s in %s: %zu optimized, %zu unchanged, %zu invalid", total,
           text_plural(total), text_duration(seconds).text, counts[OPTIMIZE_OPTIMIZED],
           counts[OPTIMIZE_UNCHANGED], counts[OPTIMIZE_INVALID]);
    if (report->uses_cache)
        printf("; %zu cache hit%s", report->hits, text_plural(report->hits));
    if (report->unserved > 0)
        printf("; %zu not served by the daemon", report->unserved);
    printf("; %s -> %s", text_size(report->in_bytes).text, text_size(report->out_bytes).text);
    if (skipped > 0)
        printf("; %zu other file%s skipped", skipped, text_plural(skipped));
    putchar('\n');
}

void report_release(Report *report)
{
    free(report->last_trouble);
}
