/* What comes before and after the long work: the checks of what the user gave, and the summary. */
#include "tools/reduce/reduce.h"

#include "tools/common/json.h"
#include "tools/common/output.h"
#include "tools/common/text.h"
#include "tools/reduce/reduction.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool read_input(Reduction *reduction)
{
    const char *path = reduction->settings->input;
    Input *input = &reduction->input;
    const ReduceOptions *options = &reduction->settings->engine;
    char reason[REDUCE_REASON_SIZE];
    char *error = input_read(path, input);
    bool good = !error && reduce_input_valid(input->bytes, input->size, options, reason);
    if (!good)
        text_complain("%s: %s", path, error ? error : reason);
    free(error);
    return good;
}

static bool prepare_validator(Reduction *reduction)
{
    Validator *validator = &reduction->validator;
    *validator = validator_for(&reduction->input, reduction->settings->validator_arguments);
    if (!reduction->validating && !(validator->arguments && validator->path))
        return true;
    if (!validator->path)
        return text_complain("--validate needs spirv-val, from SPIRV-Tools, which is not on PATH");
    Validity validity = validator_choose_rules(validator, &reduction->input);
    if (validity == VALIDITY_INVALID) {
        text_complain("%s: %s needs a valid input, but spirv-val says:", reduction->settings->input,
                      validator->arguments ? "the reduction" : "--validate");
        run_tail_print(&validator->rejection);
    }
    return validity == VALIDITY_VALID;
}

/* A new OUT holds the input from the start. One that exists is spared until the fault has shown. */
static bool begin(Reduction *reduction)
{
    const char *path = reduction->settings->output;
    struct stat status;
    reduction->output_is_stream = output_is_stream(path);
    bool is_new = !reduction->output_is_stream && lstat(path, &status) != 0;
    int error = is_new ? output_write(path, reduction->input.bytes, reduction->input.size)
                       : output_probe(path);
    if (error != 0)
        return text_complain("cannot write %s: %s", path, strerror(error));
    const char *name = reduction->settings->input;
    FaultAnswer answer = fault_test_confirm(&reduction->test, name, &reduction->input);
    if (answer == FAULT_ABSENT)
        fault_test_explain_absence(&reduction->test, name);
    if (answer != FAULT_SHOWS && is_new)
        unlink(path);
    return answer == FAULT_SHOWS;
}

static void print_json(const Reduction *reduction, FILE *stream, double seconds)
{
    JsonLine line = json_begin(stream);
    json_path(&line, "file", reduction->settings->input);
    json_path(&line, "output", reduction->settings->output);
    json_string(&line, "status", reduction->result.status == REDUCE_DONE ? "done" : "step-limit");
    json_count(&line, "in_bytes", reduction->input.size);
    json_count(&line, "out_bytes", reduction->best.size);
    json_count(&line, "tests", reduction->test.runs);
    json_count(&line, "timeouts", reduction->test.timeouts);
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
            reduction->input.size, reduction->test.runs, text_duration(seconds).text);
    uint64_t timeouts = reduction->test.timeouts;
    if (timeouts > 0)
        fprintf(stream, "; %" PRIu64 " timed out", timeouts);
    if (reduction->validating)
        fprintf(stream, "; %" PRIu64 " invalid candidate%s", reduction->invalid,
                text_plural(reduction->invalid));
    fputs(reduction->result.status == REDUCE_STEP_LIMIT ? "; stopped at the step limit\n" : "\n",
          stream);
}

/* To standard output, unless the module goes there. */
static void summarize(const Reduction *reduction)
{
    const ReduceSettings *settings = reduction->settings;
    FILE *stream = output_is_standard(settings->output) ? stderr : stdout;
    double seconds = progress_clock() - reduction->progress.started;
    (settings->json ? print_json : print_words)(reduction, stream, seconds);
}

bool reduce_run(const ReduceSettings *settings)
{
    Reduction reduction = {
        .settings = settings, .validating = settings->validate, .progress = progress_begin_open()};
    bool done = read_input(&reduction) &&
                fault_test_open(&reduction.test, settings->test, settings->timeout_ms,
                                settings->engine.jobs) &&
                prepare_validator(&reduction) && begin(&reduction) && reduction_run(&reduction);
    if (done)
        summarize(&reduction);
    verdicts_free(&reduction.answers);
    fault_test_close(&reduction.test);
    free(reduction.validator.path);
    free(reduction.best.bytes);
    free(reduction.input.bytes);
    return done;
}
