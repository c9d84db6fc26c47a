/* Checks the input, the validator, OUT and the test before the long work starts. */
#include "tools/reduce/reduce.h"

#include "tools/common/output.h"
#include "tools/common/text.h"
#include "tools/reduce/summary.h"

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
    *validator = validator_for(&reduction->input, reduction->settings->engine.jobs);
    validator->arguments = reduction->settings->validator_arguments;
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

static bool input_shows_fault(const Reduction *reduction)
{
    const char *name = reduction->settings->input;
    const Input *input = &reduction->input;
    FaultAnswer answer = fault_test_confirm(reduction->test, name, input->bytes, input->size);
    if (answer == FAULT_ABSENT)
        fault_test_explain_absence(reduction->test, name);
    return answer == FAULT_SHOWS;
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
    bool shows_fault = input_shows_fault(reduction);
    if (!shows_fault && is_new)
        unlink(path);
    return shows_fault;
}

bool reduce_run(const ReduceSettings *settings)
{
    Reduction reduction = {
        .settings = settings, .validating = settings->validate, .progress = progress_begin_open()};
    if (read_input(&reduction))
        reduction.test =
            fault_test_open(settings->test, settings->timeout_ms, settings->engine.jobs);
    bool done = reduction.test && prepare_validator(&reduction) && begin(&reduction) &&
                reduction_run(&reduction);
    if (done)
        reduction_summarize(&reduction);
    reduction_release(&reduction);
    return done;
}
