#include "tools/transfer/pipelines.h"

#include "tools/common/text.h"
#include "tools/launches/report.h"

#include <inttypes.h>

bool scope_has_cache(const TransferScope *scope)
{
    return !scope->only_recordings && !scope->game;
}

static void add_keys(const PipelineReport *report, JsonLine *line, const PipelineCounts *counts)
{
    json_count(line, "pipelines", counts->sound);
    json_count(line, "pipelines_invalid", counts->invalid);
    if (report->is_import) {
        json_count(line, "pipelines_imported", counts->imported);
        json_count(line, "pipelines_left_out", counts->left_out);
        json_count(line, "pipelines_dropped", counts->dropped);
    } else {
        json_count(line, "pipelines_withheld", counts->withheld);
    }
}

static void print_if_any(FILE *stream, uint64_t count, const char *words)
{
    if (count > 0)
        fprintf(stream, "; %" PRIu64 " %s", count, words);
}

static void print_text(const PipelineReport *report, const Game *game, const PipelineCounts *counts)
{
    launch_report_print_game(report->stream, game);
    fprintf(report->stream, ": %" PRIu64 " pipeline%s", counts->sound, text_plural(counts->sound));
    if (report->is_import)
        fprintf(report->stream, ", %" PRIu64 " newly imported", counts->imported);
    else
        fputs(" exported", report->stream);
    print_if_any(report->stream, counts->invalid, "more invalid or incomplete");
    print_if_any(report->stream, counts->withheld, "left out, whose shaders name your home folder");
    print_if_any(report->stream, counts->left_out, "not stored");
    print_if_any(report->stream, counts->dropped, "of earlier imports dropped for room");
    fputc('\n', report->stream);
}

void pipeline_report_game(PipelineReport *report, const Game *game, const PipelineCounts *counts)
{
    PipelineCounts *total = &report->total;
    total->recordings++;
    total->sound += counts->sound;
    total->invalid += counts->invalid;
    total->withheld += counts->withheld;
    total->imported += counts->imported;
    total->left_out += counts->left_out;
    total->dropped += counts->dropped;
    if (!report->json) {
        print_text(report, game, counts);
        return;
    }
    JsonLine line = json_begin(report->stream);
    json_string(&line, "event", "recording");
    launch_report_add_game(&line, game);
    add_keys(report, &line, counts);
    json_end(&line);
}

void pipeline_report_add_total(const PipelineReport *report, JsonLine *summary)
{
    json_count(summary, "recordings", report->total.recordings);
    add_keys(report, summary, &report->total);
}
