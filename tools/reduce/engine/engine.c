/*
 * The engine. It makes as many candidates as the host tests at once, as if each were to fail, and
 * then takes the answers in order up to the first success. So their number does not change the
 * result.
 */
#include "tools/reduce/engine/engine.h"

#include "tools/common/alloc.h"
#include "tools/reduce/engine/editor.h"
#include "tools/reduce/engine/finder_list.h"
#include "tools/reduce/engine/schedule.h"
#include "tools/reduce/engine/verdicts.h"

#include <stdio.h>
#include <stdlib.h>

_Static_assert((int)FINDER_ERROR_SIZE <= (int)REDUCE_REASON_SIZE, "a reason has room for one");

typedef struct Trial {
    Case made;
    Chunk chunk;
    Schedule schedule; /* as it was after that chunk */
} Trial;

typedef struct Reducer {
    const ReduceHost *host;
    ReduceResult *result;
    uint64_t step_limit;
    Editor editor;
    Case best;
    Schedule schedule;
    Opportunity *found; /* in `best`, by finder `found_by`; or NULL */
    size_t found_count;
    uint32_t found_by;
    Verdicts judged; /* by shape: what has been a step */
    size_t jobs;
    Trial *trials;
    size_t trial_count;
    ReduceCandidate *offers;
} Reducer;

static bool end(Reducer *reducer, ReduceStatus status, const char *reason)
{
    reducer->result->status = status;
    snprintf(reducer->result->reason, sizeof reducer->result->reason, "%s", reason);
    return false;
}

static void forget_opportunities(Reducer *reducer)
{
    free(reducer->found);
    reducer->found = NULL;
}

static size_t count_opportunities(Reducer *reducer, uint32_t finder)
{
    if (!reducer->found || reducer->found_by != finder) {
        forget_opportunities(reducer);
        reducer->found_by = finder;
        reducer->result->discarded +=
            !editor_find(&reducer->editor, &reducer->best, finder_at(finder), &reducer->found,
                         &reducer->found_count);
    }
    return reducer->found_count;
}

static bool is_worth_a_step(const Reducer *reducer, const Finder *finder, const Case *made)
{
    for (size_t i = 0; i < reducer->trial_count; i++)
        if (memcmp(&reducer->trials[i].made.shape, &made->shape, sizeof made->shape) == 0)
            return false;
    return (made->size < reducer->best.size || (finder->flags & FINDER_SIMPLIFIES)) &&
           !verdicts_find(&reducer->judged, made->shape);
}

static void add_trial(Reducer *reducer)
{
    const Finder *finder = finder_at(reducer->schedule.finder);
    size_t total = count_opportunities(reducer, reducer->schedule.finder);
    Trial trial = {.chunk = schedule_next(&reducer->schedule, total)};
    trial.schedule = reducer->schedule;
    if (trial.chunk.count == 0)
        return;
    reducer->result->discarded +=
        !editor_apply(&reducer->editor, &reducer->best, finder, reducer->found + trial.chunk.first,
                      trial.chunk.count, &trial.made);
    if (trial.made.code && is_worth_a_step(reducer, finder, &trial.made))
        reducer->trials[reducer->trial_count++] = trial;
    else
        free(trial.made.code);
}

static ReduceCandidate candidate_of(const Trial *trial)
{
    return (ReduceCandidate){.code = trial->made.code,
                             .size = trial->made.size,
                             .finder = finder_at(trial->schedule.finder)->name};
}

static bool adopt(Reducer *reducer, Trial *trial)
{
    ReduceCandidate best = candidate_of(trial);
    free(reducer->best.code);
    reducer->best = trial->made;
    trial->made.code = NULL;
    forget_opportunities(reducer);
    reducer->schedule = trial->schedule;
    schedule_succeed(&reducer->schedule, trial->chunk);
    return reducer->host->keep(reducer->host->context, &best) || end(reducer, REDUCE_STOPPED, "");
}

static bool judge_trials(Reducer *reducer)
{
    for (size_t i = 0; i < reducer->trial_count; i++)
        reducer->offers[i] = candidate_of(&reducer->trials[i]);
    if (!reducer->host->test(reducer->host->context, reducer->offers, reducer->trial_count))
        return end(reducer, REDUCE_STOPPED, "");
    for (size_t i = 0; i < reducer->trial_count; i++) {
        reducer->result->steps++;
        verdicts_set(&reducer->judged, reducer->trials[i].made.shape,
                     reducer->offers[i].shows_fault);
        if (reducer->offers[i].shows_fault)
            return adopt(reducer, &reducer->trials[i]);
    }
    return true;
}

static bool run_batch(Reducer *reducer)
{
    uint64_t allowed = reducer->step_limit - reducer->result->steps;
    while (reducer->trial_count < reducer->jobs && !schedule_is_over(&reducer->schedule) &&
           (reducer->trial_count < allowed || reducer->trial_count == 0))
        add_trial(reducer);
    bool going = reducer->trial_count == 0 ? end(reducer, REDUCE_DONE, "")
                 : allowed == 0            ? end(reducer, REDUCE_STEP_LIMIT, "")
                                           : judge_trials(reducer);
    while (reducer->trial_count > 0)
        free(reducer->trials[--reducer->trial_count].made.code);
    return going;
}

static bool prepare(Reducer *reducer, const void *code, size_t size, const ReduceOptions *options)
{
    uint32_t chosen = 0;
    char error[FINDER_ERROR_SIZE];
    if (!finder_list_parse(options->finders, options->target_function != 0, &chosen, error))
        return end(reducer, REDUCE_FAILED, error);
    reducer->schedule = schedule_start(chosen);
    reducer->editor.target_function = options->target_function;
    if (!editor_open(&reducer->editor, code, size, &reducer->best))
        return end(reducer, REDUCE_FAILED, reducer->editor.failure.message);
    reducer->step_limit = options->step_limit ? options->step_limit : UINT64_MAX;
    reducer->jobs = options->jobs ? options->jobs : 1;
    reducer->trials = alloc_array(reducer->jobs, sizeof *reducer->trials);
    reducer->offers = alloc_array(reducer->jobs, sizeof *reducer->offers);
    verdicts_set(&reducer->judged, reducer->best.shape, true);
    return true;
}

static void release(Reducer *reducer)
{
    verdicts_free(&reducer->judged);
    editor_close(&reducer->editor);
    free(reducer->offers);
    free(reducer->trials);
    free(reducer->found);
    free(reducer->best.code);
}

void reduce(const void *code, size_t size, const ReduceOptions *options, const ReduceHost *host,
            ReduceResult *result)
{
    *result = (ReduceResult){0};
    Reducer reducer = {.host = host, .result = result};
    bool going = prepare(&reducer, code, size, options);
    while (going)
        going = run_batch(&reducer);
    release(&reducer);
}

bool reduce_input_valid(const void *code, size_t size, const ReduceOptions *options,
                        char error[REDUCE_REASON_SIZE])
{
    ReduceResult result = {0};
    Reducer reducer = {.result = &result};
    bool valid = prepare(&reducer, code, size, options);
    memcpy(error, result.reason, sizeof result.reason);
    release(&reducer);
    return valid;
}

bool reduce_finders_valid(const char *finders, char error[REDUCE_REASON_SIZE])
{
    uint32_t chosen = 0;
    return finder_list_parse(finders, false, &chosen, error);
}

bool reduce_finder_info(size_t index, const char **name, const char **summary)
{
    const Finder *finder = finder_at(index);
    if (finder) {
        *name = finder->name;
        *summary = finder->summary;
    }
    return finder != NULL;
}
