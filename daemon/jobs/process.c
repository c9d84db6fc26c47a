/* Starts a worker, hands it jobs, and tells how each one ended. */
#include "daemon/jobs/process.h"

#include "daemon/log.h"
#include "daemon/worker/worker.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    UNUSED_MS = 60000, /* then a worker goes, and the memory of its largest job with it */
    /* Time by the clock for each unit of processor time. Warm-up gets little when busy. */
    INTERACTIVE_TIME_FACTOR = 2,
    WARM_UP_TIME_FACTOR = 60,
    HANDOVER_BYTES_PER_MS = 4096, /* what even an overloaded machine gets to a worker */
    START_UP_MS = 1000,
};

static void on_handle_closed(uv_handle_t *handle)
{
    Process *process = handle->data;
    if (--process->open_handles == 0) {
        stream_destroy(&process->channel.stream);
        free(process);
    }
}

void process_retire(Process *process)
{
    process->retired = true;
    if (uv_is_active((uv_handle_t *)&process->child)) {
        uv_process_kill(&process->child, SIGKILL);
    }
    uv_close((uv_handle_t *)&process->channel.poll, on_handle_closed);
    uv_close((uv_handle_t *)&process->timer, on_handle_closed);
}

static void report_end(Process *process, ProcessEnd end)
{
    process->config->on_end(process->config->pool, process, end);
}

static ProcessEnd cause_of_death(const Process *process, int64_t status)
{
    if (status == WORKER_EXIT_NO_MEMORY) {
        return PROCESS_EXHAUSTED;
    }
    if (status == WORKER_EXIT_OWN_SIGNAL + WORKER_OVERRUN_SIGNAL) {
        return PROCESS_OVERRAN;
    }
    if (process->unreachable && process->answers > 0) {
        return PROCESS_WAS_DEAD;
    }
    return status > WORKER_EXIT_OWN_SIGNAL ? PROCESS_CRASHED : PROCESS_LOST;
}

static void on_child_exit(uv_process_t *child, int64_t status, int signal_number)
{
    Process *process = child->data;
    uv_close((uv_handle_t *)child, on_handle_closed);
    if (process->retired) {
        return;
    }
    if (signal_number) {
        log_message("worker %d was ended from outside: %s", child->pid, strsignal(signal_number));
    } else if (status > WORKER_EXIT_OWN_SIGNAL) {
        log_message("worker %d ended: %s", child->pid,
                    strsignal((int)status - WORKER_EXIT_OWN_SIGNAL));
    } else {
        log_message("worker %d ended with status %" PRId64, child->pid, status);
    }
    report_end(process, cause_of_death(process, status));
}

static void on_timer(uv_timer_t *timer)
{
    Process *process = timer->data;
    report_end(process, PROCESS_STUCK);
}

/* The worker has the processor time of one job for all that it has not answered. */
static void start_timer(Process *process)
{
    const ProcessConfig *config = process->config;
    uint64_t factor =
        config->priority == PROTOCOL_WARM_UP ? WARM_UP_TIME_FACTOR : INTERACTIVE_TIME_FACTOR;
    uint64_t handover_ms = START_UP_MS + process->batch_bytes / HANDOVER_BYTES_PER_MS;
    uint64_t deadline_ms = handover_ms + config->job_timeout_ms * factor;
    uv_timer_start(&process->timer, on_timer, process->job_count ? deadline_ms : UNUSED_MS, 0);
}

Job *process_take_job(Process *process)
{
    Job *job = STAILQ_FIRST(&process->batch);
    if (job) {
        STAILQ_REMOVE_HEAD(&process->batch, in_batch);
        process->job_count--;
        process->batch_bytes -= job->key.module.size;
    }
    return job;
}

static void take_answer(Process *process, const Frame *frame)
{
    ProtocolResult result;
    if (process->job_count == 0 || frame->error || frame->header.type != PROTOCOL_RESULT ||
        !protocol_decode_result(frame->body, &result)) {
        report_end(process, PROCESS_LOST);
        return;
    }
    WorkerReport report = {.id = frame->header.id};
    if (process->slot != WORKER_NO_SLOT && !report.holds_module) {
        process->modules.slots[process->slot] = (ModuleSlot){0};
        process->slot = WORKER_NO_SLOT;
    }
    stream_consume(&process->channel.stream, frame);
    Job *job = process_take_job(process);
    process->answers++;
    process->filter_error = report.filter_error;
    process->config->on_result(process->config->pool, process, job, &result);
}

/* If the socket has ended, the exit status is on its way and says more. */
static void on_activity(void *owner)
{
    Process *process = owner;
    channel_watch(&process->channel, true);
    unsigned answers = process->answers;
    for (Frame frame; !process->retired && stream_peek(&process->channel.stream, &frame);) {
        take_answer(process, &frame);
    }
    if (!process->retired && process->answers != answers) {
        start_timer(process);
    }
}

/* With NULL, the module is the one in the process's slot. */
static void send_job(Process *process, const Job *job, const StoreBytes *module)
{
    ProtocolRequest request = {.options = job->key.request,
                               .code.size = module ? module->size : 0,
                               .ticket.bytes = {!module}};
    Stream *stream = &process->channel.stream;
    uint8_t *head = buffer_extend(&stream->out, protocol_request_size(&request));
    if (!head) {
        uv_process_kill(&process->child, SIGKILL);
        return;
    }
    WorkerOrder order = module_cache_use(&process->modules, process->slot);
    protocol_encode_request(head, order.id, &request);
    stream_send(stream, (ProtocolBytes){0},
                (ProtocolBytes){module ? module->data : NULL, request.code.size});
}

bool process_holds_module(const Process *process, StoreTicket ticket)
{
    return module_cache_find(&process->modules, ticket) != WORKER_NO_SLOT;
}

/* A job on a module that is kept goes alone, since only its answer confirms the slot. */
bool process_has_room(const Process *process, const Job *job)
{
    size_t size = job->key.module.size;
    bool uses_slot = process_holds_module(process, job->key.ticket) ||
                     (job->expects_variants && module_cache_keeps(size));
    return job->key.owner == process->owner && !uses_slot && process->slot == WORKER_NO_SLOT &&
           !job->runs_alone && !STAILQ_FIRST(&process->batch)->runs_alone &&
           process->job_count < BATCH_MOST_JOBS && process->batch_bytes + size <= BATCH_MOST_BYTES;
}

void process_add(Process *process, Job *job, const StoreBytes *module)
{
    STAILQ_INSERT_TAIL(&process->batch, job, in_batch);
    process->job_count++;
    process->batch_bytes += job->key.module.size;
    process->slot = module_cache_find(&process->modules, job->key.ticket);
    if (module && job->expects_variants) {
        process->slot = module_cache_add(&process->modules, job->key.ticket, module->size);
    }
    send_job(process, job, module);
}

void process_run(Process *process)
{
    start_timer(process);
    channel_watch(&process->channel, true);
    process->unreachable = process->channel.stream.broken;
}

static int spawn(Process *process, int socket_fd)
{
    const ProcessConfig *config = process->config;
    char timeout[sizeof "18446744073709551615"];
    snprintf(timeout, sizeof timeout, "%" PRIu64, config->job_timeout_ms);
    char *pool = config->priority == PROTOCOL_WARM_UP ? WORKER_WARM_UP : WORKER_INTERACTIVE;
    char *arguments[WORKER_ARGUMENT_COUNT + 1] = {"spvcached", WORKER_FLAG, pool, timeout};
    uv_stdio_container_t streams[] = {
        {.flags = UV_INHERIT_FD, .data.fd = socket_fd},
        {.flags = UV_IGNORE},
        {.flags = UV_INHERIT_FD, .data.fd = STDERR_FILENO},
    };
    uv_process_options_t options = {
        /* Still this very optimizer, even after an upgrade has replaced the file. */
        .file = "/proc/self/exe", .args = arguments,
        .stdio = streams,         .stdio_count = sizeof streams / sizeof *streams,
        .exit_cb = on_child_exit,
    };
    return uv_spawn(config->loop, &process->child, &options);
}

static Process *fail_to_start(int uv_error)
{
    log_message("cannot start a worker: %s", uv_strerror(uv_error));
    return NULL;
}

Process *process_start(const ProcessConfig *config, uint32_t owner)
{
    int sockets[2];
    Process *process = calloc(1, sizeof *process);
    if (!process || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0) {
        int error = uv_translate_sys_error(errno);
        free(process);
        return fail_to_start(error);
    }
    if (!channel_open(&process->channel, config->loop, sockets[0], process, on_activity)) {
        close(sockets[1]);
        free(process);
        return fail_to_start(UV_ENOMEM);
    }
    process->config = config;
    process->owner = owner;
    process->open_handles = 3;
    STAILQ_INIT(&process->batch);
    uv_timer_init(config->loop, &process->timer);
    int error = spawn(process, sockets[1]);
    process->timer.data = process->child.data = process;
    close(sockets[1]);
    if (error) {
        uv_close((uv_handle_t *)&process->child, on_handle_closed);
        process_retire(process);
        return fail_to_start(error);
    }
    start_timer(process);
    return process;
}
