/*
 * No list is kept of what has been compiled, since the driver's cache can lose any of it unseen.
 * Each pipeline is created, which costs a hundredth of a compile if the driver has it. That is also
 * how a run goes on after a pause or Ctrl-C.
 */
#include "tools/precompile/part_run.h"

#include "tools/common/alloc.h"
#include "tools/common/index.h"
#include "tools/common/text.h"
#include "tools/precompile/driver_command.h"
#include "tools/precompile/pass.h"
#include "tools/precompile/readiness.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* A cache that gains more than it loses looks untouched, so the driver is asked again in time. */
#define TRUSTED_NS (INT64_C(7) * 24 * 3600 * 1000000000)

#define SHARE_FOR_MEASURING 0.02

enum { MOST_ROUNDS = 8, FEW_MISSING = 4 };

typedef struct PartRun {
    Session *session;
    Target *target;
    Part *part;
    PartTask task;
    Work work;
    bool watches_room;
    bool is_out_of_room;
    double next_look_at_room;
    bool has_met_driver;
    const char *mismatch; /* between that driver and the game's */
} PartRun;

static bool only_asks(const PartRun *run)
{
    return run->task == PART_CHECK || run->task == PART_HOLD_BACK;
}

static void save(const Part *part)
{
    int error = result_write(part->result_path, &part->result);
    if (error != 0)
        text_complain("warning: cannot write %s: %s", part->result_path, strerror(error));
}

static void count_states(PartRun *run)
{
    uint64_t *counts = run->part->result.counts;
    for (PipelineState state = 0; state < PIPELINE_STATES; state++)
        counts[state] = work_count(&run->work, state);
    counts[PIPELINE_TO_DO] += counts[PIPELINE_SUSPECT];
    counts[PIPELINE_SUSPECT] = 0;
}

static void on_step(void *owner)
{
    precompile_report_step(&((PartRun *)owner)->session->reporter);
}

/* If the run is killed, neither an older verdict must stand nor a skip be lost. */
static void save_unfinished(void *owner)
{
    count_states(owner);
    save(((PartRun *)owner)->part);
}

static void on_driver(void *owner, ObjectId device, const ReplayDriver *driver)
{
    PartRun *run = owner;
    if (device == run->part->device && !run->has_met_driver) {
        run->has_met_driver = true;
        run->mismatch = driver_setup_mismatch(&run->part->setup, driver);
    }
}

static bool runs_out_of_room(PartRun *run)
{
    double start = progress_clock();
    if (!run->watches_room || start < run->next_look_at_room)
        return false;
    DriverCache cache = driver_cache_size(&run->part->setup);
    run->next_look_at_room = start + (progress_clock() - start) / SHARE_FOR_MEASURING;
    run->is_out_of_room = cache.used >= cache.limit - cache.limit / 16;
    return run->is_out_of_room;
}

static bool must_stop(void *owner)
{
    PartRun *run = owner;
    return session_must_stop(run->session) || runs_out_of_room(run);
}

static bool cache_is_full(const Part *part)
{
    DriverCache cache = driver_cache_size(&part->setup);
    return driver_cache_is_full(&cache);
}

static bool compile(PartRun *run)
{
    precompile_report_pass(&run->session->reporter, run->target, false,
                           work_count(&run->work, PIPELINE_TO_DO));
    run->watches_room = run->task == PART_FILL || run->task == PART_FILL_REST;
    run->is_out_of_room = false;
    bool ended = pass_compile(&run->work);
    run->watches_room = false;
    if (run->is_out_of_room)
        work_change_all(&run->work, PIPELINE_TO_DO, PIPELINE_UNCHECKED);
    return ended || run->is_out_of_room;
}

static bool check(PartRun *run)
{
    precompile_report_pass(&run->session->reporter, run->target, true,
                           work_count(&run->work, PIPELINE_UNCHECKED));
    return pass_check(&run->work);
}

/* What the driver had at first needs no second look, unless the cache may have lost some since. */
static bool compile_and_check(PartRun *run, bool *may_have_lost)
{
    DriverStamp before = driver_stamp(&run->part->setup);
    if (!compile(run))
        return false;
    DriverChange change = driver_change_since(&run->part->setup, &before);
    /* A cache that the children have only just made has lost nothing. */
    *may_have_lost = change == DRIVER_CACHE_EMPTIED && before.cache_files == 0
                         ? cache_is_full(run->part)
                         : change != DRIVER_UNCHANGED;
    if (*may_have_lost)
        work_change_all(&run->work, PIPELINE_READY, PIPELINE_UNCHECKED);
    return check(run);
}

/*
 * A full cache drops its oldest entries, in no exact order. They may be this game's, until each of
 * those has been written anew. So it may have room for the missing after all.
 */
static bool deserves_another_round(const Work *work, int round)
{
    size_t missing = work_count(work, PIPELINE_MISSING);
    bool are_few = missing <= FEW_MISSING + work->source->use_count / 20;
    return missing > 0 && round < MOST_ROUNDS &&
           (are_few || work->compiled <= work->source->use_count);
}

/* False if it was stopped. */
static bool run_passes(PartRun *run)
{
    Work *work = &run->work;
    if (only_asks(run)) {
        work_change_all(work, PIPELINE_TO_DO, PIPELINE_UNCHECKED);
        return check(run);
    }
    for (int round = 1;; round++) {
        bool may_have_lost;
        if (!compile_and_check(run, &may_have_lost))
            return false;
        if (!may_have_lost || run->is_out_of_room || !deserves_another_round(work, round))
            return true;
        work_change_all(work, PIPELINE_MISSING, PIPELINE_TO_DO);
    }
}

static void set_short_of_room(Part *part, Verdict verdict)
{
    DriverCache cache = driver_cache_size(&part->setup);
    result_set(&part->result, verdict, "the driver's cache of %s is too small for %s: %s",
               text_size(cache.limit).text,
               verdict == VERDICT_CACHE_CROWDED ? "this beside the games that were played later"
                                                : "them all",
               cache.raise ? cache.raise : "raise its limit");
}

static void judge_missing(PartRun *run)
{
    Part *part = run->part;
    if (run->task == PART_CHECK)
        result_set(&part->result, VERDICT_UNFINISHED, "the driver's cache has dropped some");
    else if (run->task == PART_HOLD_BACK || (run->task == PART_FILL_REST && run->is_out_of_room))
        set_short_of_room(part, VERDICT_CACHE_CROWDED);
    else if (cache_is_full(part))
        set_short_of_room(part, VERDICT_CACHE_TOO_SMALL);
    else
        result_set(&part->result, VERDICT_NOT_KEPT,
                   "a new process does not find what was compiled: this driver keeps no cache, or "
                   "cannot write to %s",
                   driver_cache_size(&part->setup).folder);
}

static void judge(PartRun *run)
{
    Result *result = &run->part->result;
    const uint64_t *of = result->counts;
    const char *doubt = run->part->setup.doubt;
    if (of[PIPELINE_TO_DO] + of[PIPELINE_UNCHECKED] > 0)
        result_set(result, VERDICT_UNFINISHED, "%s", run->work.failure.detail);
    else if (run->mismatch)
        result_set(result, VERDICT_NOT_KEPT, "%s", run->mismatch);
    else if (of[PIPELINE_MISSING] > 0)
        judge_missing(run);
    else if (result->is_damaged || of[PIPELINE_READY] + of[PIPELINE_UNVERIFIED] < result->pipelines)
        result_set(result, VERDICT_PARTLY_READY, "%s", doubt ? doubt : "");
    else if (doubt || of[PIPELINE_UNVERIFIED] > 0)
        result_set(result, VERDICT_UNVERIFIED, "%s", doubt ? doubt : "");
    else
        result->verdict = VERDICT_READY;
}

/* Keeps the skips of the pipelines that are still in the source. */
static void apply_skips(PartRun *run, const Result *earlier)
{
    PipelineSource *source = run->work.source;
    Index places = {0};
    Index kept = {0};
    for (size_t i = 0; i < earlier->skip_count; i++)
        index_add(&places, earlier->skips[i].pipeline, i);
    for (size_t i = 0; earlier->skip_count > 0 && i < source->use_count; i++) {
        ObjectId pipeline = source->use(source, i).pipeline;
        uint64_t place;
        if (!index_find(&places, pipeline, &place))
            continue;
        run->work.states[i] = PIPELINE_SKIPPED;
        if (index_add(&kept, pipeline, 0))
            result_add_skip(&run->part->result, &earlier->skips[place]);
    }
    index_free(&kept);
    index_free(&places);
}

static Work prepare_work(PartRun *run, PipelineSource *source)
{
    const PrecompileSettings *settings = run->session->settings;
    unsigned jobs = settings->jobs > 0 ? settings->jobs : machine_usual_jobs();
    return (Work){
        .source = source,
        .options = {.gpu = run->part->setup.gpu,
                    .in_background = settings->pause == PAUSE_UNLESS_IDLE,
                    .seconds = (settings->timeout_ms + 999) / 1000,
                    .megabytes = settings->megabytes},
        .jobs = run->part->setup.takes_one_child ? 1 : jobs,
        .states = alloc_array(source->use_count + 1, 1),
        .result = &run->part->result,
        .unknown = &run->part->unknown,
        .owner = run,
        .on_step = on_step,
        .on_skip = save_unfinished,
        .on_driver = on_driver,
        .must_stop = must_stop,
    };
}

/* False if it was stopped. */
static bool run_children(PartRun *run)
{
    Part *part = run->part;
    char *program = worker_program(part->setup.bits);
    DriverCommand command = driver_command_make(&part->setup, program);
    run->work.options.program = command.program;
    run->work.options.arguments = command.arguments;
    run->work.options.environment = command.environment;
    save_unfinished(run);
    bool ended = command.obstacle || run_passes(run);
    count_states(run);
    if (command.obstacle)
        result_set(&part->result, VERDICT_UNFINISHED, "%s", command.obstacle);
    else if (ended)
        judge(run);
    run->target->compiled += run->work.compiled;
    driver_command_free(&command);
    free(program);
    return ended;
}

static int64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static Result begin_result(const PartRun *run)
{
    return (Result){
        .stamps = {target_stamp(run->target), run->session->code, driver_stamp(&run->part->setup)},
        .verdict = VERDICT_UNFINISHED,
        .started_ns = now_ns(),
    };
}

static bool work_on(PartRun *run, PipelineSource *source, const Result *earlier)
{
    Part *part = run->part;
    Result *result = &part->result;
    result->pipelines = result->counts[PIPELINE_TO_DO] = source->use_count;
    if (source->use_count == 0) {
        result->verdict = result->is_damaged ? VERDICT_PARTLY_READY : VERDICT_EMPTY;
        return true;
    }
    if (part->setup.obstacle) {
        result_set(result, VERDICT_NOT_KEPT, "%s", part->setup.obstacle);
        return true;
    }
    run->work = prepare_work(run, source);
    if (earlier->stamps.driver.driver == result->stamps.driver.driver &&
        earlier->stamps.code.optimizer == result->stamps.code.optimizer)
        apply_skips(run, earlier);
    bool ended = run_children(run);
    free(run->work.states);
    /* A driver that was replaced under the run leaves the old stamp, and so calls for another. */
    DriverStamp after = driver_stamp(&part->setup);
    if (after.driver == result->stamps.driver.driver)
        result->stamps.driver = after;
    return ended;
}

static bool attempt(PartRun *run)
{
    Part *part = run->part;
    Result earlier = part->result;
    part->result = begin_result(run);
    PipelineSource *source = target_open(run->target, part);
    bool ended = !source || work_on(run, source, &earlier);
    if (source)
        source->close(source);
    result_free(&earlier);
    save(part);
    return ended;
}

/* Work that the driver has failed to keep is not repeated until it has a better chance. */
static bool still_holds(const PartRun *run)
{
    const Part *part = run->part;
    const Result *result = &part->result;
    if (result->verdict == VERDICT_NOT_PRECOMPILED || result->verdict == VERDICT_UNFINISHED ||
        (result->verdict == VERDICT_CACHE_CROWDED && !only_asks(run)) ||
        (result->counts[PIPELINE_TO_DO] > 0 && !part->setup.obstacle))
        return false;
    if (!readiness_change(run->target, part, run->session->code))
        return result->verdict > VERDICT_PARTLY_READY || now_ns() - result->started_ns < TRUSTED_NS;
    DriverChange change = driver_change_since(&part->setup, &result->stamps.driver);
    return result->verdict == VERDICT_CACHE_TOO_SMALL && change != DRIVER_CHANGED &&
           change != DRIVER_CACHE_EMPTIED && cache_is_full(part);
}

/* Another run may have done the part, or finished it, while this one waited. */
static void take_later_result(Part *part)
{
    Result stored = result_read(part->result_path);
    bool is_later = stored.started_ns > part->result.started_ns ||
                    (stored.started_ns == part->result.started_ns &&
                     part->result.verdict == VERDICT_UNFINISHED);
    result_free(is_later ? &part->result : &stored);
    if (is_later)
        part->result = stored;
}

void part_run(Session *session, Target *target, Part *part, PartTask task)
{
    PartRun run = {.session = session, .target = target, .part = part, .task = task};
    for (bool ended = still_holds(&run); !ended && session_await_turn(session);) {
        int lock = session_lock(session, target, part);
        take_later_result(part);
        ended = still_holds(&run) || (!session_must_stop(session) && attempt(&run));
        if (lock >= 0)
            close(lock);
    }
    /* An interrupted run must not report what was true before it. */
    const char *change = session_is_interrupted() && part->result.verdict <= VERDICT_PARTLY_READY
                             ? readiness_change(target, part, session->code)
                             : NULL;
    if (change)
        result_set(&part->result, VERDICT_OUTDATED, "%s", change);
}
