/* The sizes, and what the tests cost. */
#include "tools/reduce/summary.h"

#include "tools/common/json.h"
#include "tools/common/output.h"
#include "tools/common/text.h"

#include <inttypes.h>

static void print_json(const Reduction *reduction, FILE *stream, double seconds)
{
    JsonLine line = json_begin(stream);
    json_path(&line, "file", reduction->settings->input);
    json_path(&line, "output", reduction->settings->output);
    json_string(&line, "status", reduction->result.status == REDUCE_DONE ? "done" : "step-limit");
    json_count(&line, "in_bytes", reduction->input.size);
    json_count(&line, "out_bytes", reduction->best.size);
    json_count(&line, "tests", fault_test_runs(reduction->test));
    json_count(&line, "timeouts", fault_test_timeouts(reduction->test));
    json_count(&line, "steps", reduction->result.steps);
    json_count(&line, "invalid", reduction->invalid);
    json_count(&line, "discarded", reduction->result.discarded);
    json_seconds(&line, "seconds", seconds);
    json_end(&line);
}

static void print_words(const Reduction *reduction, FILE *stream, double seconds)
{
    text_write(stream, reduction->settings->output);
    fprintf(stream, ": %zu bytes, from %zu; %" PRIu64 " tests run in %s", reduction->best.size,
            reduction->input.size, fault_test_runs(reduction->test), text_duration(seconds).text);
    uint64_t timeouts = fault_test_timeouts(reduction->test);
    if (timeouts > 0)
        fprintf(stream, "; %" PRIu64 " timed out", timeouts);
    if (reduction->validating)
        fprintf(stream, "; %" PRIu64 " invalid candidate%s", reduction->invalid,
                text_plural(reduction->invalid));
    fputs(reduction->result.status == REDUCE_STEP_LIMIT ? "; stopped at the step limit\n" : "\n",
          stream);
}

void reduction_summarize(const Reduction *reduction)
{
    const ReduceSettings *settings = reduction->settings;
    FILE *stream = output_is_standard(settings->output) ? stderr : stdout;
    double seconds = progress_clock() - reduction->progress.started;
    (settings->json ? print_json : print_words)(reduction, stream, seconds);
}
