/*
 * Games share the driver's cache, and the latest played has the first claim on it. A game whose
 * work pushes out that of an earlier one in this order is held back from then on, with all after
 * it. Otherwise each run would compile one game only to evict another.
 */
#include "tools/precompile/precompile.h"

#include "base/child.h"
#include "tools/common/alloc.h"
#include "tools/common/text.h"
#include "tools/precompile/part_run.h"
#include "tools/precompile/selection.h"
#include "tools/spools/collect.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct Step {
    Target *target;
    Part *part;
    char *cache_folder;
    bool was_empty; /* that cache, or nearly, when the run came to it */
} Step;

static bool share_cache(const Step *first, const Step *second)
{
    return strcmp(first->cache_folder, second->cache_folder) == 0;
}

static bool is_short_of_room(const Step *step)
{
    Verdict verdict = step->part->result.verdict;
    return verdict == VERDICT_CACHE_TOO_SMALL || verdict == VERDICT_CACHE_CROWDED;
}

/* A game that has just had to make room for a later played one does not take that room back. */
static bool must_hold_back(const Step *steps, const Step *step)
{
    const Result *result = &step->part->result;
    DriverCache cache = driver_cache_size(&step->part->setup);
    if (!driver_cache_is_full(&cache))
        return false;
    bool was_trimmed =
        result->verdict <= VERDICT_PARTLY_READY &&
        result->stamps.pipelines == target_stamp(step->target) &&
        driver_change_since(&step->part->setup, &result->stamps.driver) == DRIVER_CACHE_TRIMMED;
    bool was_crowded = result->verdict == VERDICT_CACHE_CROWDED &&
                       result->stamps.driver.driver == driver_stamp(&step->part->setup).driver;
    for (const Step *before = steps; before < step; before++)
        if (share_cache(before, step) && (was_crowded || is_short_of_room(before) ||
                                          (was_trimmed && before->target->compiled > 0)))
            return true;
    return false;
}

static PartTask choose_task(const Step *steps, const Step *step)
{
    if (must_hold_back(steps, step))
        return PART_HOLD_BACK;
    const Step *first = steps;
    while (first < step && (!share_cache(first, step) || first->part->result.pipelines == 0))
        first++;
    return !first->was_empty ? PART_COMPILE : first == step ? PART_FILL : PART_FILL_REST;
}

/* Nothing is asked of the driver unless its cache may have dropped something. */
static bool has_pushed_out(Session *session, const Step *steps, const Step *step)
{
    bool has = false;
    for (const Step *before = steps; before < step; before++) {
        if (share_cache(before, step) && before->part->result.verdict <= VERDICT_PARTLY_READY) {
            part_run(session, before->target, before->part, PART_CHECK);
            has = has || before->part->result.counts[PIPELINE_MISSING] > 0;
        }
    }
    return has;
}

static void take_step(Session *session, const Step *steps, const Step *step)
{
    uint64_t compiled = step->target->compiled;
    part_run(session, step->target, step->part, choose_task(steps, step));
    if (step->target->compiled == compiled || !has_pushed_out(session, steps, step))
        return;
    for (const Step *before = steps; before < step; before++)
        if (share_cache(before, step) && !is_short_of_room(before))
            part_run(session, before->target, before->part, PART_COMPILE);
    part_run(session, step->target, step->part, PART_HOLD_BACK);
}

static void take_steps(Session *session, Selection *selection)
{
    Step *steps = NULL;
    size_t count = 0;
    for (Target *target = selection->targets; target < selection->targets + selection->count;
         target++) {
        for (Part *part = target->parts; part < target->parts + target->part_count; part++) {
            if (session->settings->retries) {
                free(part->result.skips);
                part->result = (Result){.verdict = VERDICT_NOT_PRECOMPILED,
                                        .started_ns = part->result.started_ns};
            }
            steps = alloc_room(steps, count, sizeof *steps);
            DriverCache cache = driver_cache_size(&part->setup);
            steps[count++] = (Step){target, part, alloc_format("%s", cache.folder),
                                    cache.used < cache.limit / 10};
            take_step(session, steps, &steps[count - 1]);
        }
    }
    for (size_t i = 0; i < count; i++)
        free(steps[i].cache_folder);
    free(steps);
}

bool precompile_run(const PrecompileSettings *settings)
{
    spools_collect();
    Selection selection = selection_make(settings);
    Session session = {.reporter = {.settings = settings}};
    if (selection.count > 0) {
        session = session_begin(settings);
        take_steps(&session, &selection);
    } else if (!selection.failed && !settings->launch && settings->pause != PAUSE_UNLESS_IDLE) {
        text_complain("there is no game to precompile; %s",
                      settings->steam ? "is Steam's shader pre-caching turned on?"
                                      : "record one with 'spvcache run'");
    }
    bool is_done = !selection.failed;
    for (size_t i = 0; i < selection.count; i++)
        is_done = precompile_report_target(&session.reporter, &selection.targets[i]) && is_done;
    precompile_report_end(&session.reporter, session_is_interrupted() ? "interrupted"
                                             : is_done                ? "done"
                                                                      : "failed");
    selection_free(&selection);
    session_end(&session);
    return is_done;
}

/* In a child, so that no fault of ours keeps the game from starting. Standard output is the game's.
 */
void precompile_before_launch(const Game *game, bool quiet)
{
    struct sigaction on_child, on_interrupt; /* the game is to inherit both */
    sigaction(SIGCHLD, NULL, &on_child);
    sigaction(SIGINT, &(struct sigaction){.sa_handler = SIG_IGN}, &on_interrupt);
    pid_t child = child_fork(
        &(ChildOptions){.input = CHILD_NO_FILE, .output = quiet ? CHILD_NO_FILE : STDERR_FILENO});
    if (child == 0) {
        precompile_run(&(PrecompileSettings){.launch = game, .pause = PAUSE_NEVER});
        text_flush_output();
        _exit(EXIT_SUCCESS);
    }
    if (child > 0)
        child_wait(child);
    sigaction(SIGINT, &on_interrupt, NULL);
    sigaction(SIGCHLD, &on_child, NULL);
}
