#include "tools/precompile/worker.h"

#include "base/child.h"
#include "install_layout.h"
#include "replay/mesa.h"
#include "replay/wire.h"
#include "tools/common/alloc.h"
#include "tools/common/path.h"
#include "tools/precompile/overlap.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

enum {
    USUAL_SECONDS = 120,
    USUAL_MEGABYTES = 4096,
    /* The child keeps its own limit. This many times that is for one that is stuck beyond it. */
    SILENCE_FACTOR = 10,
};

struct Worker {
    PipelineSource *source;
    pid_t pid;
    int socket;
    int output; /* what the child prints */
    int start_error;
    uint32_t seconds;

    char *unsent;
    size_t unsent_size;
    size_t sent;
    WireReply reply;
    size_t received;
    time_t last_heard;

    ObjectId pipeline; /* of its use */
    Overlap overlap;   /* of that, once another child has needed it */
    bool is_busy;
    bool is_finishing;
    bool has_finished;
    bool has_device;
    bool has_driver;
    ReplayDriver driver;
};

static time_t now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &time);
    return time.tv_sec;
}

static void queue(Worker *worker, const void *bytes, size_t size)
{
    if (size == 0)
        return;
    worker->unsent = alloc_checked(realloc(worker->unsent, worker->unsent_size + size));
    memcpy(worker->unsent + worker->unsent_size, bytes, size);
    worker->unsent_size += size;
}

/* A child that has gone is noticed when reading. */
static void flush(Worker *worker)
{
    if (worker->unsent_size == 0)
        return;
    ssize_t count = send(worker->socket, worker->unsent + worker->sent,
                         worker->unsent_size - worker->sent, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (count > 0) {
        worker->sent += (size_t)count;
        worker->last_heard = now();
    }
    if (worker->sent == worker->unsent_size || (count < 0 && errno != EAGAIN))
        worker->sent = worker->unsent_size = 0;
}

static void request(Worker *worker, WireRequest header, const void *bytes)
{
    queue(worker, &header, sizeof header);
    queue(worker, bytes, header.size);
    flush(worker);
    worker->last_heard = now();
}

Worker *worker_start(const WorkerOptions *options, PipelineSource *source)
{
    Worker *worker = alloc_array(1, sizeof *worker);
    int ends[2] = {-1, -1};
    *worker = (Worker){source, .pid = -1, .output = memfd_create("output", MFD_CLOEXEC),
                       .seconds = options->seconds ? options->seconds : USUAL_SECONDS};
    if (worker->output >= 0 && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0)
        worker->pid = child_spawn(options->arguments,
                                  &(ChildOptions){ends[1], worker->output, worker->output,
                                                  .close_other_files = true, .new_session = true,
                                                  .program = options->program,
                                                  .environment = options->environment});
    worker->start_error = worker->pid < 0 ? errno : 0;
    worker->socket = ends[0];
    close(ends[1]);
    WireSetup setup = {WIRE_VERSION,
                       options->only_checks,
                       options->in_background,
                       worker->seconds,
                       options->megabytes ? options->megabytes : USUAL_MEGABYTES,
                       options->gpu};
    queue(worker, &setup, sizeof setup);
    flush(worker);
    return worker;
}

void worker_give(Worker *worker, const Use *use)
{
    worker->is_busy = true;
    WireRequestType type = use->is_local ? WIRE_LOCAL_USE : WIRE_USE;
    request(worker, (WireRequest){use->pipeline, use->device, .type = type}, NULL);
    worker->pipeline = use->pipeline;
}

void worker_finish(Worker *worker)
{
    if (!worker->is_busy && !worker->is_finishing)
        request(worker, (WireRequest){.type = WIRE_FINISH}, NULL);
    worker->is_finishing = true;
}

bool worker_turn_to_checking(Worker *worker)
{
    if (!mesa_is_driver(&worker->driver))
        return false;
    request(worker, (WireRequest){.type = WIRE_TURN_TO_CHECKING}, NULL);
    worker->is_finishing = true;
    return true;
}

bool worker_would_repeat(Worker *const *workers, size_t count, const Use *use)
{
    Overlap overlap;
    bool is_read = false;
    for (size_t i = 0; i < count; i++) {
        Worker *worker = workers[i];
        if (!worker || !worker->is_busy)
            continue;
        if (!is_read)
            overlap = overlap_read(worker->source, use->pipeline);
        is_read = true;
        if (worker->overlap.pipeline != worker->pipeline)
            worker->overlap = overlap_read(worker->source, worker->pipeline);
        if (overlap_repeats(&overlap, &worker->overlap))
            return true;
    }
    return false;
}

struct pollfd worker_pollfd(const Worker *worker)
{
    return (struct pollfd){worker->socket, .events = POLLIN | (worker->unsent_size ? POLLOUT : 0)};
}

const ReplayDriver *worker_driver(const Worker *worker)
{
    return worker->has_driver ? &worker->driver : NULL;
}

/* The child has been through a stranger's input, and its words go to a terminal. */
static void make_printable(char *text, size_t size)
{
    text[size - 1] = '\0';
    for (; *text != '\0'; text++)
        if (*text < ' ' || *text > '~')
            *text = '?';
}

static WorkerEvent conclude(WorkerEvent event, ReplayOutcome *outcome)
{
    if (outcome->result >= REPLAY_RESULTS)
        outcome->result = REPLAY_FAILED;
    make_printable(outcome->detail, sizeof outcome->detail);
    return event;
}

static int end_child(Worker *worker)
{
    if (worker->pid <= 0)
        return -1;
    kill(-worker->pid, SIGKILL);
    int status = child_wait(worker->pid);
    worker->pid = -1;
    return status;
}

static bool was_ended_from_outside(int status)
{
    int number = child_exit_code(status) - CHILD_SIGNALLED;
    return number == SIGKILL || number == SIGTERM || number == SIGINT || number == SIGHUP;
}

static WorkerEvent died(Worker *worker, ReplayOutcome *outcome)
{
    if (!worker->is_busy || !worker->has_device)
        outcome->result = REPLAY_NO_DEVICE;
    worker->is_busy = false;
    return conclude(WORKER_DIED, outcome);
}

static WorkerEvent hear_end(Worker *worker, ReplayOutcome *outcome)
{
    int status = end_child(worker);
    if (worker->has_finished)
        return WORKER_FINISHED;
    ChildText last = child_last_line(worker->output);
    *outcome = (ReplayOutcome){.result = was_ended_from_outside(status) ? REPLAY_NO_DEVICE
                                                                        : REPLAY_CRASHED};
    snprintf(outcome->detail, sizeof outcome->detail, "spvcache-replay %.60s%s%.160s",
             child_describe(status).text, last.text[0] != '\0' ? ": " : "", last.text);
    return died(worker, outcome);
}

static void serve(Worker *worker, ObjectId id)
{
    Object object;
    if (!worker->source->get(worker->source, id, &object))
        object = (Object){0};
    request(worker, (WireRequest){id, 0, WIRE_OBJECT, object.kind, object.size}, object.bytes);
}

static void take_driver(Worker *worker, const ReplayDriver *driver)
{
    worker->driver = *driver;
    worker->has_driver = true;
    make_printable(worker->driver.device_name, sizeof driver->device_name);
    make_printable(worker->driver.driver_name, sizeof driver->driver_name);
    make_printable(worker->driver.driver_info, sizeof driver->driver_info);
}

static WorkerEvent hear(Worker *worker, const WireReply *reply, ReplayOutcome *outcome)
{
    worker->last_heard = now();
    switch (reply->type) {
    case WIRE_NEED:
        serve(worker, reply->id);
        break;
    case WIRE_OPENING:
        worker->has_device = false;
        break;
    case WIRE_OPENED:
        worker->has_device = true;
        take_driver(worker, &reply->driver);
        break;
    case WIRE_SAVED:
        worker->is_finishing = false;
        return WORKER_SAVED;
    case WIRE_FINISHED:
        worker->has_finished = true;
        break;
    case WIRE_OUTCOME:
        *outcome = reply->outcome;
        worker->is_busy = false;
        if (worker->is_finishing)
            request(worker, (WireRequest){.type = WIRE_FINISH}, NULL);
        return conclude(WORKER_OUTCOME, outcome);
    default:
        *outcome = reply->outcome;
        return died(worker, outcome);
    }
    return WORKER_NOTHING;
}

static WorkerEvent check_silence(Worker *worker, ReplayOutcome *outcome)
{
    bool is_awaited = worker->is_busy || worker->is_finishing;
    if (!is_awaited || (now() - worker->last_heard) / SILENCE_FACTOR < (time_t)worker->seconds)
        return WORKER_NOTHING;
    *outcome = (ReplayOutcome){REPLAY_TIMED_OUT, .detail = "spvcache-replay stopped answering"};
    return died(worker, outcome);
}

WorkerEvent worker_step(Worker *worker, ReplayOutcome *outcome)
{
    if (worker->start_error != 0) {
        *outcome = (ReplayOutcome){0};
        snprintf(outcome->detail, sizeof outcome->detail, "cannot start spvcache-replay: %s",
                 strerror(worker->start_error));
        return died(worker, outcome);
    }
    flush(worker);
    ssize_t count = recv(worker->socket, (char *)&worker->reply + worker->received,
                         sizeof worker->reply - worker->received, MSG_DONTWAIT);
    if (count < 0 && (errno == EAGAIN || errno == EINTR))
        return check_silence(worker, outcome);
    if (count <= 0)
        return hear_end(worker, outcome);
    worker->received = (worker->received + (size_t)count) % sizeof worker->reply;
    return worker->received == 0 ? hear(worker, &worker->reply, outcome) : WORKER_NOTHING;
}

void worker_close(Worker *worker)
{
    if (!worker)
        return;
    close(worker->socket);
    close(worker->output);
    end_child(worker);
    free(worker->unsent);
    free(worker);
}

char *worker_program(unsigned bits)
{
    static const char *const folders[] = {".", LIBEXEC_FROM_PROGRAMS "/spvcache"};
    const char *name = bits == sizeof(void *) * 8 ? "spvcache-replay" : "spvcache-replay32";
    char *self = bits <= sizeof(void *) * 8 ? realpath("/proc/self/exe", NULL) : NULL;
    char *found = NULL;
    for (size_t i = 0; self && !found && i < sizeof folders / sizeof *folders; i++) {
        char *folder = path_sibling(self, folders[i]);
        char *path = path_join(folder, name);
        found = realpath(path, NULL);
        free(path);
        free(folder);
    }
    free(self);
    return found;
}
