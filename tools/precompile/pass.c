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
/* Loading a driver takes about 30 ms, so a child is to have several times as much to do. */
#define SECONDS_PER_CHILD 0.25
#define SECONDS_TO_LEARN_PACE 0.1
/* A search in vain decodes every use in sight, and each idle child would repeat it at each turn. */
#define SHARE_FOR_SEARCHING 0.05

enum {
    TICK_MS = 200,
    MOST_ROUNDS = 4,
    LOOK_AHEAD_PER_CHILD = 128,
    USES_PER_CHILD = 256, /* are worth one even if the driver has them all */
    MOST_FAILED_STARTS = 3,
};

/* What is known of one child. */
typedef struct Child {
    enum { CHILD_IDLE, CHILD_WORKING, CHILD_FINISHING } state;
    bool has_use;
    bool has_answered;
    size_t use;
    ObjectId device;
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

    size_t *queue;
    size_t next, end;
    double pace_began; /* when the round's first child had its device, or 0 */
    double next_search;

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

static const Use *queued(const Pass *pass, size_t place)
{
    return &pass->work->source->uses[pass->queue[place]];
}

/* The earliest use that repeats no work, on the child's own device if possible; else `end`. */
static size_t choose(Pass *pass, const Child *child)
{
    enum { ON_OWN_DEVICE, ANY };
    uint64_t unused;
    while (pass->next < pass->end &&
           index_find(&pass->dead_devices, queued(pass, pass->next)->device, &unused))
        pass->next++;
    size_t look_ahead = LOOK_AHEAD_PER_CHILD * pass->width;
    for (int wish = ON_OWN_DEVICE; wish <= ANY; wish++) {
        for (size_t i = pass->next; i < pass->end && i < pass->next + look_ahead; i++) {
            const Use *use = queued(pass, i);
            if ((wish == ANY || child->device == 0 || use->device == child->device) &&
                (pass->options.only_checks ||
                 !worker_would_repeat(pass->workers, pass->width, use)))
                return i;
        }
    }
    return pass->end;
}

static void finish(Pass *pass, size_t number)
{
    if (pass->workers[number] && pass->children[number].state != CHILD_FINISHING) {
        worker_finish(pass->workers[number]);
        pass->children[number].state = CHILD_FINISHING;
    }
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
    size_t left = pass->end - pass->next;
    double spent = pass->pace_began > 0 ? progress_clock() - pass->pace_began : 0;
    return left >= children * USES_PER_CHILD ||
           (spent > SECONDS_TO_LEARN_PACE &&
            spent * (double)left / (double)pass->next > (double)children * SECONDS_PER_CHILD);
}

static void give_use(Pass *pass, size_t number)
{
    Child *child = &pass->children[number];
    double start = progress_clock();
    if (start < pass->next_search && is_any_working(pass))
        return;
    size_t place = choose(pass, child);
    if (place == pass->end) {
        pass->next_search = start + (progress_clock() - start) / SHARE_FOR_SEARCHING;
        return;
    }
    const Use *use = queued(pass, place);
    child->use = pass->queue[place];
    memmove(pass->queue + pass->next + 1, pass->queue + pass->next,
            (place - pass->next) * sizeof *pass->queue);
    pass->next++;
    if (!pass->workers[number])
        pass->workers[number] = worker_start(&pass->options, pass->work->source);
    worker_give(pass->workers[number], use);
    child->state = CHILD_WORKING;
    child->has_use = true;
    child->unknown.text[0] = '\0';
    child->device = use->device;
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
        work->on_driver(work->owner, child->device, driver);
    child->has_use = false;
    child->has_answered = true;
    pass->failed_starts = 0;
    if (child->state == CHILD_WORKING)
        child->state = CHILD_IDLE;
    if (pass->tries_suspects || outcome->flags & REPLAY_WANTS_RESTART)
        finish(pass, number);
    if (says_nothing(pass, outcome)) {
        work->failure = *outcome;
        return;
    }
    PipelineState state = state_after(outcome);
    work->states[child->use] = state;
    if (state >= PIPELINE_UNSUPPORTED)
        result_add_reason(work->result, state, outcome->detail, 1);
    if (outcome->result == REPLAY_COMPILED || outcome->result == REPLAY_CREATED) {
        work->compiled++;
        child->unsaved = alloc_room(child->unsaved, child->unsaved_count, sizeof child->use);
        child->unsaved[child->unsaved_count++] = child->use;
    }
    work->on_step(work->owner);
}

static void note_death(Pass *pass, const Child *child, const ReplayOutcome *outcome)
{
    Work *work = pass->work;
    work->failure = *outcome;
    if (outcome->result == REPLAY_NO_DEVICE) {
        if (!child->has_answered && ++pass->failed_starts >= MOST_FAILED_STARTS) {
            index_add(&pass->dead_devices, child->device, 0);
            pass->failed_starts = 0;
        }
    } else if (child->has_use && !pass->tries_suspects) {
        work->states[child->use] = PIPELINE_SUSPECT;
    } else if (child->has_use && pass->stopped_at == 0 && !machine_is_short_of_memory()) {
        work->states[child->use] = PIPELINE_SKIPPED;
        result_add_skip(work->result, &(Skip){work->source->uses[child->use].pipeline, *outcome});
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
    if (pass->pace_began == 0 && worker_driver(pass->workers[number]))
        pass->pace_began = progress_clock();
    if (event == WORKER_OUTCOME)
        note_outcome(pass, number, &outcome);
    if (event == WORKER_DIED)
        note_death(pass, &pass->children[number], &outcome);
    if (event == WORKER_DIED || event == WORKER_FINISHED)
        close_child(pass, number, event == WORKER_FINISHED);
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
        if (pass->stopped_at > 0 || (pass->next == pass->end && !pass->children[i].has_use))
            finish(pass, i);
        else if (pass->workers[i] ? pass->children[i].state == CHILD_IDLE
                                  : is_worth_another_child(pass))
            give_use(pass, i);
        pass->polled[i] =
            pass->workers[i] ? worker_pollfd(pass->workers[i]) : (struct pollfd){.fd = -1};
        has_children = has_children || pass->workers[i];
    }
    return has_children;
}

static void run_round(Pass *pass, PipelineState state)
{
    const Work *work = pass->work;
    pass->next = pass->end = 0;
    for (size_t i = 0; i < work->source->use_count; i++)
        if (work->states[i] == state)
            pass->queue[pass->end++] = i;
    pass->tries_suspects = state == PIPELINE_SUSPECT;
    pass->width = pass->tries_suspects ? 1 : work->jobs;
    pass->pace_began = 0;
    while (pass->end > 0 && hand_out(pass)) {
        poll(pass->polled, pass->width, TICK_MS);
        for (size_t i = 0; i < pass->width; i++)
            if (pass->workers[i])
                step(pass, i);
    }
}

static bool run_pass(Work *work, PipelineState waiting)
{
    Pass pass = {
        .work = work,
        .options = work->options,
        .queue = alloc_array(work->source->use_count + 1, sizeof *pass.queue),
        .workers = alloc_array(work->jobs, sizeof(Worker *)),
        .children = alloc_array(work->jobs, sizeof *pass.children),
        .polled = alloc_array(work->jobs, sizeof *pass.polled),
    };
    pass.options.only_checks = waiting == PIPELINE_UNCHECKED;
    for (int round = 0; round < MOST_ROUNDS && pass.stopped_at == 0; round++) {
        pass.is_last_round = round == MOST_ROUNDS - 1;
        run_round(&pass, waiting);
        run_round(&pass, PIPELINE_SUSPECT);
        work_change_all(work, PIPELINE_SUSPECT, waiting);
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
