/* Only what was measured is shown. What the driver would have taken without us never is. */
#include "tools/launches/report.h"

#include "recording/schema_names.h"
#include "tools/common/text.h"

#include <inttypes.h>

static double seconds_of(const LaunchCounts *counts, TallyCounter counter)
{
    return (double)counts->of[counter] / 1e9;
}

static void print_if_any(FILE *stream, uint64_t count, const char *what)
{
    if (count > 0)
        fprintf(stream, ", %" PRIu64 " %s", count, what);
}

static void print_pipelines(FILE *stream, const char *prefix, const LaunchCounts *counts)
{
    const uint64_t *of = counts->of;
    fprintf(stream, "%s%" PRIu64 " pipeline%s: %" PRIu64 " the driver had, %" PRIu64 " compiled",
            prefix, of[TALLY_PIPELINES], text_plural(of[TALLY_PIPELINES]), of[TALLY_DRIVER_HAD],
            of[TALLY_COMPILED]);
    print_if_any(stream, of[TALLY_LINKED], "only linked");
    print_if_any(stream, of[TALLY_NOT_ASKED], "unknown");
    fprintf(stream, "\n%s%s in the driver, %s waiting for spvcache\n", prefix,
            text_duration(seconds_of(counts, TALLY_DRIVER_NANOSECONDS)).text,
            text_duration(seconds_of(counts, TALLY_WAITED_NANOSECONDS)).text);
}

static void print_preprocessing(FILE *stream, const char *prefix, const uint64_t *of)
{
    fprintf(stream, "%s%" PRIu64 " pipeline%s from preprocessed shaders", prefix,
            of[TALLY_PREPROCESSED], text_plural(of[TALLY_PREPROCESSED]));
    if (of[TALLY_REQUESTS] > 0)
        fprintf(stream, "; %" PRIu64 " request%s to the daemon", of[TALLY_REQUESTS],
                text_plural(of[TALLY_REQUESTS]));
    print_if_any(stream, of[TALLY_UNCHANGED], "unchanged");
    print_if_any(stream, of[TALLY_UNANSWERED], "unanswered");
    fputc('\n', stream);
}

static void print_unknown(FILE *stream, const char *prefix, UnknownStructure unknown)
{
    const char *name = schema_type_name(unknown.type);
    fprintf(stream, "%s  %" PRIu32 " with ", prefix, unknown.pipelines);
    if (name)
        fprintf(stream, "%s\n", name);
    else
        fprintf(stream, "a structure of type %" PRIu32 "\n", unknown.type);
}

static void print_recording(FILE *stream, const char *prefix, const LaunchCounts *counts)
{
    static const struct {
        TallyCounter counter;
        const char *why;
    } omissions[] = {
        {TALLY_RECORD_DROPPED, "memory was short; a later launch will record them"},
        {TALLY_RECORD_UNSAVED, "the recording has reached recording-size, or cannot be written"},
        {TALLY_RECORD_NO_CODE, "the program gave an identifier or a binary in place of code"},
        {TALLY_RECORD_UNKNOWN, "they use parts of Vulkan that spvcache cannot record"},
    };
    uint64_t recorded = counts->of[TALLY_RECORDED];
    if (recorded > 0)
        fprintf(stream, "%s%" PRIu64 " new pipeline%s recorded\n", prefix, recorded,
                text_plural(recorded));
    for (size_t i = 0; i < sizeof omissions / sizeof *omissions; i++)
        if (counts->of[omissions[i].counter] > 0)
            fprintf(stream, "%s%" PRIu64 " not recorded: %s\n", prefix,
                    counts->of[omissions[i].counter], omissions[i].why);
    for (int i = 0; i < TALLY_STRUCTURES && counts->unknown[i].type != 0; i++)
        print_unknown(stream, prefix, counts->unknown[i]);
}

void launch_report_print(FILE *stream, const char *prefix, const LaunchCounts *counts)
{
    if (counts->of[TALLY_PIPELINES] == 0 && counts->of[TALLY_REQUESTS] == 0) {
        fprintf(stream, "%s0 pipelines: if the program uses Vulkan, try 'spvcache doctor'\n",
                prefix);
        return;
    }
    print_pipelines(stream, prefix, counts);
    print_preprocessing(stream, prefix, counts->of);
    print_recording(stream, prefix, counts);
}

void launch_report_print_game(FILE *stream, const Game *game)
{
    text_write(stream, game->name);
    if (game->steam_id != 0)
        fprintf(stream, " (%" PRIu32 ")", game->steam_id);
}

void launch_report_print_columns(const LaunchCounts *counts)
{
    printf("%9" PRIu64 "  %10" PRIu64 "  %8" PRIu64 "  %9s  %9s", counts->of[TALLY_PIPELINES],
           counts->of[TALLY_DRIVER_HAD], counts->of[TALLY_COMPILED],
           text_duration(seconds_of(counts, TALLY_DRIVER_NANOSECONDS)).text,
           text_duration(seconds_of(counts, TALLY_WAITED_NANOSECONDS)).text);
}

static void add_counters(JsonLine *line, const LaunchCounts *counts, TallyCounter end)
{
    for (TallyCounter i = 0; i < end; i++) {
        if (record_counter_is_time(i))
            json_seconds(line, record_counter_name(i), seconds_of(counts, i));
        else
            json_count(line, record_counter_name(i), counts->of[i]);
    }
}

void launch_report_add_pipelines(JsonLine *line, const LaunchCounts *counts)
{
    add_counters(line, counts, LAUNCH_REPORT_PIPELINE_COUNTERS);
}

static void add_unknown(JsonLine *line, const LaunchCounts *counts)
{
    JsonObjects objects = json_objects_begin(line, "unknown_structures");
    for (int i = 0; i < TALLY_STRUCTURES && counts->unknown[i].type != 0; i++) {
        JsonLine object = json_objects_add(&objects);
        const char *name = schema_type_name(counts->unknown[i].type);
        json_count(&object, "type", counts->unknown[i].type);
        if (name)
            json_string(&object, "name", name);
        json_count(&object, "pipelines", counts->unknown[i].pipelines);
    }
    json_objects_end(&objects);
}

void launch_report_add_all(JsonLine *line, const LaunchCounts *counts)
{
    add_counters(line, counts, TALLY_COUNTERS);
    json_difference(line, "saved_bytes",
                    (int64_t)(counts->of[TALLY_IN_BYTES] - counts->of[TALLY_OUT_BYTES]));
    add_unknown(line, counts);
}

void launch_report_add_game(JsonLine *line, const Game *game)
{
    json_path(line, "game", game->name);
    if (game->steam_id != 0)
        json_count(line, "steam_id", game->steam_id);
}
