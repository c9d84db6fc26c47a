/* The engine's host, and the check of its result. */
#include "tools/reduce/reduction.h"

#include "tools/common/alloc.h"
#include "tools/common/interrupts.h"
#include "tools/common/output.h"
#include "tools/common/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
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
             reduction->input.size, fault_test_runs(reduction->test));
    progress_say(&reduction->progress, line);
}

/* As output_save, with the progress line out of the way of a complaint. */
static bool save(Reduction *reduction, const char *path, const void *code, size_t size)
{
    int error = output_write(path, code, size);
    if (error == 0)
        return true;
    progress_hide(&reduction->progress);
    return text_complain("cannot write %s: %s", path, strerror(error));
}

static bool write_best(Reduction *reduction)
{
    return save(reduction, reduction->settings->output, reduction->best.bytes,
                reduction->best.size);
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
    bool saved = save(reduction, path, code, size);
    free(path);
    return saved;
}

static bool stop_at_invalid(Reduction *reduction, const ReduceCandidate *candidate)
{
    progress_hide(&reduction->progress);
    keep_copy(reduction, candidate->code, candidate->size);
    return text_complain("spirv-val rejects a candidate made by %s", candidate->finder);
}

/* Takes the invalid candidates off the list. */
static bool drop_invalid(Reduction *reduction, ReduceCandidate **list, size_t *count)
{
    Run *runs = alloc_array(*count, sizeof *runs);
    for (size_t i = 0; i < *count; i++)
        runs[i] = (Run){.code = list[i]->code, .size = list[i]->size};
    bool ran = validator_check_all(&reduction->validator, runs, *count);
    size_t kept = 0;
    for (size_t i = 0; i < *count; i++)
        if (run_succeeded(&runs[i]))
            list[kept++] = list[i];
        else if (ran && reduction->settings->stops_at_invalid)
            ran = stop_at_invalid(reduction, list[i]);
    reduction->invalid += *count - kept;
    *count = kept;
    free(runs);
    return ran;
}

static Fingerprint key_of(const ReduceCandidate *candidate)
{
    return fingerprint_of(candidate->code, candidate->size);
}

static bool ask(Reduction *reduction, ReduceCandidate **list, size_t count)
{
    FaultQuestion *questions = alloc_array(count, sizeof *questions);
    size_t asked = 0;
    for (size_t i = 0; i < count; i++) {
        const bool *known = verdicts_find(&reduction->answers, key_of(list[i]));
        if (known) {
            list[i]->shows_fault = *known;
            continue;
        }
        questions[asked] = (FaultQuestion){.code = list[i]->code, .size = list[i]->size};
        list[asked++] = list[i];
    }
    bool going = true;
    for (size_t i = 0; going && i < asked; i++)
        going = keep_copy(reduction, questions[i].code, questions[i].size);
    going = going && fault_test_ask_all(reduction->test, questions, asked);
    for (size_t i = 0; going && i < asked; i++) {
        list[i]->shows_fault = questions[i].shows_fault;
        going = verdicts_add(&reduction->answers, key_of(list[i]), list[i]->shows_fault) ||
                text_complain("out of memory");
    }
    free(questions);
    return going;
}

static bool judge(void *context, ReduceCandidate *candidates, size_t count)
{
    Reduction *reduction = context;
    ReduceCandidate **list = alloc_array(count, sizeof *list);
    for (size_t i = 0; i < count; i++) {
        candidates[i].shows_fault = false;
        list[i] = &candidates[i];
    }
    bool going = (!reduction->validating || drop_invalid(reduction, list, &count)) &&
                 ask(reduction, list, count);
    free(list);
    if (going)
        show_progress(reduction);
    return going;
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

void reduction_release(Reduction *reduction)
{
    verdicts_free(&reduction->answers);
    validator_release(&reduction->validator);
    fault_test_close(reduction->test);
    free(reduction->best.bytes);
    free(reduction->input.bytes);
}
