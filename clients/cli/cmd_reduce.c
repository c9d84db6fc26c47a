/* spvcache reduce */
#include "clients/cli/command.h"
#include "clients/cli/common/json.h"
#include "clients/cli/common/output.h"
#include "clients/cli/common/text.h"
#include "clients/cli/reduce/reduction.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool read_input(Reduction *reduction)
{
    const char *path = reduction->options->paths[0];
    Input *input = &reduction->input;
    ReduceOptions options = reduction_options(reduction->options);
    char reason[REDUCE_REASON_SIZE];
    char *error = input_read(path, input);
    bool good = !error && reduce_input_valid(input->bytes, input->size, &options, reason);
    if (!good)
        text_complain("%s: %s", path, error ? error : reason);
    free(error);
    return good;
}

static bool prepare_validator(Reduction *reduction)
{
    Validator *validator = &reduction->validator;
    *validator = validator_for(&reduction->input, reduction->options->jobs);
    validator->arguments = reduction->extras.validator_arguments;
    if (!reduction->validating && !(validator->arguments && validator->path))
        return true;
    if (!validator->path)
        return text_complain("--validate needs spirv-val, from SPIRV-Tools, which is not on PATH");
    Validity validity = validator_choose_rules(validator, &reduction->input);
    if (validity == VALIDITY_INVALID) {
        text_complain(
            "%s: %s needs a valid input, but spirv-val says:", reduction->options->paths[0],
            validator->arguments ? "the reduction" : "--validate");
        run_tail_print(&validator->objection);
    }
    return validity == VALIDITY_VALID;
}

static bool input_shows_fault(const Reduction *reduction)
{
    const char *name = reduction->options->paths[0];
    const Input *input = &reduction->input;
    FaultAnswer answer = fault_test_confirm(reduction->test, name, input->bytes, input->size);
    if (answer == FAULT_ABSENT)
        fault_test_explain_absence(reduction->test, name);
    return answer == FAULT_SHOWS;
}

/* A new OUT holds the input from the start. One that exists is spared until the fault has shown. */
static bool begin(Reduction *reduction)
{
    const char *path = reduction->options->output;
    struct stat status;
    reduction->output_is_stream = output_is_stream(path);
    bool is_new = !reduction->output_is_stream && lstat(path, &status) != 0;
    int error = is_new ? output_write(path, reduction->input.bytes, reduction->input.size)
                       : output_probe(path);
    if (error != 0)
        return text_complain("cannot write %s: %s", path, strerror(error));
    bool shows_fault = input_shows_fault(reduction);
    if (!shows_fault && is_new)
        unlink(path);
    return shows_fault;
}

static void print_json(const Reduction *reduction, FILE *stream, double seconds)
{
    JsonLine line = json_begin(stream);
    json_path(&line, "file", reduction->options->paths[0]);
    json_path(&line, "output", reduction->options->output);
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

static void print_summary(const Reduction *reduction, FILE *stream, double seconds)
{
    text_write(stream, reduction->options->output);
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

bool reduction_command(const Options *options, ReductionExtras extras)
{
    Reduction reduction = {.options = options,
                           .extras = extras,
                           .validating = options->validate,
                           .progress = progress_begin_open()};
    if (read_input(&reduction))
        reduction.test = fault_test_open(options);
    bool done = reduction.test && prepare_validator(&reduction) && begin(&reduction) &&
                reduction_run(&reduction);
    if (done) {
        FILE *stream = output_is_standard(options->output) ? stderr : stdout;
        double seconds = progress_clock() - reduction.progress.started;
        (options->json ? print_json : print_summary)(&reduction, stream, seconds);
    }
    reduction_release(&reduction);
    return done;
}

static ExitStatus run(const Options *options)
{
    return reduction_command(options, (ReductionExtras){0}) ? EXIT_DONE : EXIT_FAILED;
}

const Command command_reduce = {
    .name = "reduce",
    .summary = "shrink a shader for as long as a test still shows its fault",
    .usage = {"[OPTION]... IN -o OUT -- TEST [ARGUMENT]..."},
    .description =
        "Make IN as small as possible. TEST gets the path of a candidate as its last argument,\n"
        "and exits 0 while the fault still shows. OUT always holds the best case so far, so\n"
        "Ctrl-C loses nothing.\n\n"
        "Example: spvcache reduce crash.spv -o small.spv -- ./still-crashes.sh\n",
    .option_groups = OPTIONS_TEST | OPTIONS_REDUCE | OPTIONS_JSON,
    .run = run,
};
