/*
 * A pipeline is blamed only when it has ended two children, the second of which did nothing else
 * and ran alone. The first death may have come from another pipeline, or from the machine.
 */
#include "tools/precompile/pass.h"

#include "tools/common/alloc.h"
#include "tools/common/index.h"
#include "tools/common/progress.h"
#include "tools/precompile/machine.h"

#include <stdlib.h>
#include <string.h>

#define SECONDS_TO_FINISH 2.0
/* Starting a child takes about 30 ms, which is to be a few per cent of its work. */
#define SECONDS_PER_CHILD 1.0
#define SECONDS_TO_LEARN_PACE 0.1
#define SECONDS_OF_A_SLOW_USE 0.5
/* A search in vain decodes every use in sight, and each idle child would repeat it at each turn. */
#define SHARE_FOR_SEARCHING 0.05

enum {
    TICK_MS = 200,
    MOST_ROUNDS = 4,
    LOOK_AHEAD_PER_CHILD = 128,
    MOST_UNSAVED = 4096,
    MOST_FAILED_STARTS = 3,
};

typedef struct Task {
    size_t index; /* in the source */
    Use use;
} Task;

/* What is known of one child. */
typedef struct Child {
    enum { CHILD_IDLE, CHILD_WORKING, CHILD_FINISHING } state;
    bool has_use;
    bool has_answered;
    Task task;             /* its latest */
    StructureName unknown; /* in an object of its use */
    size_t *unsaved;       /* the uses that its death may lose */
    size_t unsaved_count;
} Child;

typedef struct Pass {
    Work *work;
    WorkerOptions options;
    bool tries_suspects;
    bool is_last_round;
    double stopped_at; /* or 0 */

    PipelineState wanted; /* by the round */
    size_t total;         /* of the uses in that state when it began */
    size_t taken;
    Task *queue; /* the earliest that are left, as far as children look ahead */
    size_t queued;
    size_t next; /* the use from which the queue is filled up */
    size_t answered;
    double answered_seconds; /* of the children's processor time */
    double quiet_since;      /* the latest outcome or start; 0 until a child has its device */
    double next_search;
    double next_tick;

    size_t width;
    Worker **workers; /* NULL where there is no child */
    Child *children;
    struct pollfd *polled;

    unsigned failed_starts; /* in a row */
    Index dead_devices;
} Pass;

size_t work_count(const Work *work, PipelineState state)
{
    size_t count = 0;
    for (size_t i = 0; i < work->source->use_count; i++)
        count += work->states[i] == state;
    return count;
}

void work_change_all(Work *work, PipelineState from, PipelineState to)
{
    for (size_t i = 0; i < work->source->use_count; i++)
        if (work->states[i] == from)
            work->states[i] = to;
}

static void fill_queue(Pass *pass)
{
    const Work *work = pass->work;
    size_t most = LOOK_AHEAD_PER_CHILD * pass->width;
    for (; pass->queued < most && pass->next < work->source->use_count; pass->next++)
        if (work->states[pass->next] == pass->wanted)
            pass->queue[pass->queued++] =
                (Task){pass->next, work->source->use(work->source, pass->next)};
}

static Task take(Pass *pass, size_t place)
{
    Task task = pass->queue[place];
    pass->queued--;
    memmove(pass->queue + place, pass->queue + place + 1, (pass->queued - place) * sizeof task);
    pass->taken++;
    fill_queue(pass);
    return task;
}

/* The earliest use that repeats no work, on the child's own device if possible; else `queued`. */
static size_t choose(Pass *pass, ObjectId own_device)
{
    enum { ON_OWN_DEVICE, ANY };
    uint64_t unused;
    while (pass->queued > 0 && index_find(&pass->dead_devices, pass->queue->use.device, &unused))
        take(pass, 0);
    for (int wish = ON_OWN_DEVICE; wish <= ANY; wish++) {
        for (size_t i = 0; i < pass->queued; i++) {
            const Use *use = &pass->queue[i].use;
            if ((wish == ANY || own_device == 0 || use->device == own_device) &&
                (pass->options.only_checks ||
                 !worker_would_repeat(pass->workers, pass->width, use)))
                return i;
        }
    }
    return pass->queued;
}

static void finish(Pass *pass, size_t number)
{
    if (pass->workers[number] && pass->children[number].state != CHILD_FINISHING) {
        worker_finish(pass->workers[number]);
        pass->children[number].state = CHILD_FINISHING;
    }
}

/* For an idle child, when no use is left. */
static void release(Pass *pass, size_t number)
{
    if (!pass->options.only_checks && worker_turn_to_checking(pass->workers[number]))
        pass->children[number].state = CHILD_FINISHING;
    finish(pass, number);
}

static bool is_any_working(const Pass *pass)
{
    for (size_t i = 0; i < pass->width; i++)
        if (pass->children[i].has_use)
            return true;
    return false;
}

static bool is_worth_another_child(const Pass *pass)
{
    size_t children = 0;
    for (size_t i = 0; i < pass->width; i++)
        children += pass->workers[i] && pass->children[i].state != CHILD_FINISHING;
    bool is_slow =
        pass->quiet_since > 0 && progress_clock() > pass->quiet_since + SECONDS_OF_A_SLOW_USE;
    if (children == 0 || is_slow)
        return true;
    double left = (double)(pass->total - pass->taken);
    return pass->answered_seconds > SECONDS_TO_LEARN_PACE &&
           left * pass->answered_seconds / (double)pass->answered >
               (double)children * SECONDS_PER_CHILD;
}

static void give_use(Pass *pass, size_t number)
{
    Child *child = &pass->children[number];
    double start = progress_clock();
    if (start < pass->next_search && is_any_working(pass))
        return;
    size_t place = choose(pass, child->task.use.device);
    if (place == pass->queued) {
        pass->next_search = start + (progress_clock() - start) / SHARE_FOR_SEARCHING;
        return;
    }
    child->task = take(pass, place);
    if (!pass->workers[number]) {
        pass->workers[number] = worker_start(&pass->options, pass->work->source);
        pass->quiet_since = pass->quiet_since > 0 ? start : 0;
    }
    worker_give(pass->workers[number], &child->task.use);
    child->state = CHILD_WORKING;
    child->has_use = true;
    child->unknown.text[0] = '\0';
}

static PipelineState state_after(const ReplayOutcome *outcome)
{
    static const PipelineState states[REPLAY_RESULTS] = {
        [REPLAY_COMPILED] = PIPELINE_UNCHECKED,
        [REPLAY_CREATED] = PIPELINE_UNVERIFIED,
        [REPLAY_FOUND] = PIPELINE_READY,
        [REPLAY_FAST_LINK] = PIPELINE_READY,
        [REPLAY_UNSUPPORTED] = PIPELINE_UNSUPPORTED,
        [REPLAY_INVALID] = PIPELINE_INVALID,
        [REPLAY_FAILED] = PIPELINE_FAILED,
        [REPLAY_NOT_FOUND] = PIPELINE_MISSING,
        [REPLAY_CANNOT_ASK] = PIPELINE_UNVERIFIED,
    };
    return states[outcome->result];
}

/* A check does not wait for the optimizer, so the layer may find our code in a later round. */
static bool says_nothing(const Pass *pass, const ReplayOutcome *outcome)
{
    if (outcome->result == REPLAY_NOT_FOUND)
        return outcome->flags & REPLAY_UNANSWERED && !pass->is_last_round;
    return outcome->result == REPLAY_FAILED && machine_is_short_of_memory();
}

static void note_outcome(Pass *pass, size_t number, const ReplayOutcome *outcome)
{
    Work *work = pass->work;
    Child *child = &pass->children[number];
    const ReplayDriver *driver = worker_driver(pass->workers[number]);
    if (driver && outcome->result != REPLAY_INVALID && outcome->result != REPLAY_UNSUPPORTED)
        work->on_driver(work->owner, child->task.use.device, driver);
    child->has_use = false;
    child->has_answered = true;
    pass->failed_starts = 0;
    pass->answered++;
    pass->answered_seconds += outcome->microseconds / 1e6;
    if (child->state == CHILD_WORKING)
        child->state = CHILD_IDLE;
    if (pass->tries_suspects || outcome->flags & REPLAY_WANTS_RESTART ||
        child->unsaved_count >= MOST_UNSAVED)
        finish(pass, number);
    if (says_nothing(pass, outcome)) {
        work->failure = *outcome;
        return;
    }
    PipelineState state = state_after(outcome);
    work->states[child->task.index] = state;
    if (state >= PIPELINE_UNSUPPORTED)
        result_add_reason(work->result, state, outcome->detail, 1);
    if (outcome->result == REPLAY_COMPILED || outcome->result == REPLAY_CREATED) {
        work->compiled++;
        child->unsaved = alloc_room(child->unsaved, child->unsaved_count, sizeof child->task.index);
        child->unsaved[child->unsaved_count++] = child->task.index;
    }
    work->on_step(work->owner);
}

static void note_death(Pass *pass, const Child *child, const ReplayOutcome *outcome)
{
    Work *work = pass->work;
    work->failure = *outcome;
    if (outcome->result == REPLAY_NO_DEVICE) {
        if (!child->has_answered && ++pass->failed_starts >= MOST_FAILED_STARTS) {
            index_add(&pass->dead_devices, child->task.use.device, 0);
            pass->failed_starts = 0;
        }
    } else if (child->has_use && !pass->tries_suspects) {
        work->states[child->task.index] = PIPELINE_SUSPECT;
    } else if (child->has_use && pass->stopped_at == 0 && !machine_is_short_of_memory()) {
        work->states[child->task.index] = PIPELINE_SKIPPED;
        result_add_skip(work->result, &(Skip){child->task.use.pipeline, *outcome});
        work->on_skip(work->owner);
        work->on_step(work->owner);
    }
}

static void close_child(Pass *pass, size_t number, bool has_saved)
{
    Child *child = &pass->children[number];
    for (size_t i = 0; !has_saved && i < child->unsaved_count; i++) {
        pass->work->states[child->unsaved[i]] = PIPELINE_TO_DO;
        pass->work->compiled--;
    }
    free(child->unsaved);
    *child = (Child){0};
    worker_close(pass->workers[number]);
    pass->workers[number] = NULL;
}

/* To the child, an object that the source could not convert is just missing. */
static WorkerEvent hear(Pass *pass, size_t number, ReplayOutcome *outcome)
{
    StructureName *unknown = &pass->children[number].unknown;
    pass->work->unknown->text[0] = '\0';
    WorkerEvent event = worker_step(pass->workers[number], outcome);
    if (pass->work->unknown->text[0] != '\0')
        *unknown = *pass->work->unknown;
    if (event == WORKER_OUTCOME && outcome->result == REPLAY_INVALID && unknown->text[0] != '\0') {
        outcome->result = REPLAY_UNSUPPORTED;
        memcpy(outcome->detail, unknown->text, sizeof unknown->text);
    }
    return event;
}

static void step(Pass *pass, size_t number)
{
    ReplayOutcome outcome;
    WorkerEvent event = hear(pass, number, &outcome);
    if (event == WORKER_OUTCOME || (pass->quiet_since == 0 && worker_driver(pass->workers[number])))
        pass->quiet_since = progress_clock();
    if (event == WORKER_OUTCOME)
        note_outcome(pass, number, &outcome);
    if (event == WORKER_DIED)
        note_death(pass, &pass->children[number], &outcome);
    if (event == WORKER_SAVED && !pass->work->checker) {
        pass->work->checker = pass->workers[number];
        pass->workers[number] = NULL;
    }
    if (event == WORKER_DIED || event == WORKER_FINISHED || event == WORKER_SAVED)
        close_child(pass, number, event != WORKER_DIED);
    else if (pass->stopped_at > 0 && progress_clock() > pass->stopped_at + SECONDS_TO_FINISH)
        close_child(pass, number, false);
}

/* Returns whether there is a child to wait for. */
static bool hand_out(Pass *pass)
{
    if (pass->stopped_at == 0 && pass->work->must_stop(pass->work->owner))
        pass->stopped_at = progress_clock();
    bool has_children = false;
    for (size_t i = 0; i < pass->width; i++) {
        if (pass->stopped_at > 0)
            finish(pass, i);
        else if (pass->workers[i] ? pass->children[i].state == CHILD_IDLE
                                  : is_worth_another_child(pass))
            give_use(pass, i);
        if (pass->queued == 0 && pass->workers[i] && pass->children[i].state == CHILD_IDLE)
            release(pass, i);
        pass->polled[i] =
            pass->workers[i] ? worker_pollfd(pass->workers[i]) : (struct pollfd){.fd = -1};
        has_children = has_children || pass->workers[i];
    }
    return has_children;
}

static void await_children(Pass *pass)
{
    poll(pass->polled, pass->width, TICK_MS);
    bool is_tick = progress_clock() >= pass->next_tick;
    if (is_tick)
        pass->next_tick = progress_clock() + TICK_MS / 1e3;
    for (size_t i = 0; i < pass->width; i++)
        if (pass->workers[i] && (is_tick || pass->polled[i].revents != 0))
            step(pass, i);
}

static void run_round(Pass *pass, PipelineState state)
{
    pass->wanted = state;
    pass->tries_suspects = state == PIPELINE_SUSPECT;
    pass->width = pass->tries_suspects ? 1 : pass->work->jobs;
    pass->total = work_count(pass->work, state);
    pass->taken = pass->queued = pass->next = pass->answered = 0;
    pass->answered_seconds = pass->quiet_since = 0;
    fill_queue(pass);
    while (pass->total > 0 && hand_out(pass))
        await_children(pass);
}

static bool run_pass(Work *work, PipelineState waiting)
{
    Pass pass = {
        .work = work,
        .options = work->options,
        .queue = alloc_array((size_t)LOOK_AHEAD_PER_CHILD * work->jobs, sizeof *pass.queue),
        .workers = alloc_array(work->jobs, sizeof(Worker *)),
        .children = alloc_array(work->jobs, sizeof *pass.children),
        .polled = alloc_array(work->jobs, sizeof *pass.polled),
    };
    pass.options.only_checks = waiting == PIPELINE_UNCHECKED;
    pass.workers[0] = work->checker;
    work->checker = NULL;
    for (int round = 0; round < MOST_ROUNDS && pass.stopped_at == 0; round++) {
        pass.is_last_round = round == MOST_ROUNDS - 1;
        run_round(&pass, waiting);
        run_round(&pass, PIPELINE_SUSPECT);
        work_change_all(work, PIPELINE_SUSPECT, waiting);
    }
    worker_close(pass.workers[0]); /* a checker that was not needed */
    if (pass.stopped_at > 0) {
        worker_close(work->checker);
        work->checker = NULL;
    }
    index_free(&pass.dead_devices);
    free(pass.polled);
    free(pass.children);
    free(pass.workers);
    free(pass.queue);
    return pass.stopped_at == 0;
}

bool pass_compile(Work *work)
{
    return run_pass(work, PIPELINE_TO_DO);
}

bool pass_check(Work *work)
{
    return run_pass(work, PIPELINE_UNCHECKED);
}
