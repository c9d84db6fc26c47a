/* The engine's host, and the check of its result. */
#include "tools/reduce/reduction.h"

#include "tools/common/alloc.h"
#include "tools/common/interrupts.h"
#include "tools/common/output.h"
#include "tools/common/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

enum { LAST_WRITE_SECONDS = 3 };

/* The reduction whose best case an interruption must not lose, or NULL. */
static const Reduction *volatile under_way;

static bool write_best_to_stream(const Reduction *reduction)
{
    alarm(LAST_WRITE_SECONDS); /* a pipe that nobody reads must not keep the program alive */
    return output_write_stream(reduction->settings->output, reduction->best.bytes,
                               reduction->best.size) == 0;
}

static void hand_over_best(void)
{
    static const char note[] = "\nspvcache: interrupted; the output holds the best case so far\n";
    const Reduction *reduction = under_way;
    if (reduction && (!reduction->output_is_stream || write_best_to_stream(reduction)))
        (void)!write(STDERR_FILENO, note, sizeof note - 1);
}

static void show_progress(Reduction *reduction)
{
    char line[128];
    snprintf(line, sizeof line, "%zu bytes (%.1f%% of %zu), %" PRIu64 " tests run",
             reduction->best.size,
             100.0 * (double)reduction->best.size / (double)reduction->input.size,
             reduction->input.size, reduction->test.runs);
    progress_say(&reduction->progress, line);
}

static bool write_best(Reduction *reduction)
{
    return output_save(reduction->settings->output, reduction->best.bytes, reduction->best.size);
}

static bool keep(void *context, const ReduceCandidate *best)
{
    Reduction *reduction = context;
    interrupts_hold();
    free(reduction->best.bytes);
    reduction->best = input_copy(best->code, best->size);
    interrupts_allow();
    if (!reduction->output_is_stream && !write_best(reduction))
        return false;
    under_way = reduction;
    show_progress(reduction);
    return true;
}

static bool keep_copy(Reduction *reduction, const void *code, size_t size)
{
    const char *prefix = reduction->settings->copy_prefix;
    if (!prefix)
        return true;
    char *path = alloc_format("%s%04" PRIu64 ".spv", prefix, reduction->copies++);
    bool saved = output_save(path, code, size);
    free(path);
    return saved;
}

static bool stop_at_invalid(Reduction *reduction, const ReduceCandidate *candidate)
{
    keep_copy(reduction, candidate->code, candidate->size);
    return text_complain("spirv-val rejects a candidate made by %s", candidate->finder);
}

static const bool *answer_for(const Reduction *reduction, const ReduceCandidate *candidate)
{
    return verdicts_find(&reduction->answers, hash_code(candidate->code, candidate->size));
}

/* An invalid candidate counts as one without the fault. */
static bool validate(Reduction *reduction, const ReduceCandidate *candidates, size_t count)
{
    Run runs[WORKSPACE_SLOTS];
    for (size_t i = 0; i < count; i++)
        runs[i] = (Run){.code = candidates[i].code, .size = candidates[i].size};
    if (!validator_run(&reduction->validator, runs, count, NULL))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (run_succeeded(&runs[i]))
            continue;
        if (reduction->settings->stops_at_invalid)
            return stop_at_invalid(reduction, &candidates[i]);
        verdicts_set(&reduction->answers, hash_code(runs[i].code, runs[i].size), false);
        reduction->invalid++;
    }
    return true;
}

static bool test_unknown(Reduction *reduction, const ReduceCandidate *candidates, size_t count)
{
    Run runs[WORKSPACE_SLOTS];
    size_t unknown = 0;
    for (const ReduceCandidate *at = candidates; at < candidates + count; at++) {
        if (answer_for(reduction, at))
            continue;
        if (!keep_copy(reduction, at->code, at->size))
            return false;
        runs[unknown++] = (Run){.code = at->code, .size = at->size};
    }
    if (!fault_test_run(&reduction->test, runs, unknown))
        return false;
    for (const Run *run = runs; run < runs + unknown; run++)
        verdicts_set(&reduction->answers, hash_code(run->code, run->size), run_succeeded(run));
    return true;
}

static bool judge(void *context, ReduceCandidate *candidates, size_t count)
{
    Reduction *reduction = context;
    if ((reduction->validating && !validate(reduction, candidates, count)) ||
        !test_unknown(reduction, candidates, count))
        return false;
    for (size_t i = 0; i < count; i++)
        candidates[i].shows_fault = *answer_for(reduction, &candidates[i]);
    show_progress(reduction);
    return true;
}

static bool reduce_from_input(Reduction *reduction)
{
    const Input *input = &reduction->input;
    if (!keep(reduction, &(ReduceCandidate){.code = input->bytes, .size = input->size}))
        return false;
    ReduceHost host = {.context = reduction, .test = judge, .keep = keep};
    reduce(input->bytes, input->size, &reduction->settings->engine, &host, &reduction->result);
    progress_hide(&reduction->progress);
    if (reduction->result.status == REDUCE_FAILED)
        return text_complain("%s: %s", reduction->settings->input, reduction->result.reason);
    return reduction->result.status != REDUCE_STOPPED;
}

/* Usually one run of spirv-val: the input matters only if the result fails the strictest rules. */
static bool ensure_valid(Reduction *reduction)
{
    Validator *validator = &reduction->validator;
    if (reduction->validating || !validator->path)
        return true;
    Validity result = validator_check(validator, &reduction->best);
    if (result != VALIDITY_INVALID)
        return true;
    Validity input = validator_choose_rules(validator, &reduction->input);
    if (input == VALIDITY_INVALID)
        text_complain("warning: spirv-val rejects the input, so the result may be invalid too");
    if (input != VALIDITY_VALID ||
        (validator->rules > 0 && validator_check(validator, &reduction->best) != VALIDITY_INVALID))
        return true;
    text_complain("spirv-val rejects the result; going through again with --validate");
    reduction->validating = true;
    return reduce_from_input(reduction);
}

bool reduction_run(Reduction *reduction)
{
    interrupts_at_end(hand_over_best);
    bool done = keep_copy(reduction, reduction->input.bytes, reduction->input.size) &&
                reduce_from_input(reduction) && ensure_valid(reduction);
    under_way = NULL;
    return (!reduction->output_is_stream || write_best(reduction)) && done;
}
