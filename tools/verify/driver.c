/* Both ends of the conversation with the driver's process, which is a fork of this one. */
#include "tools/verify/driver.h"

#include "base/child.h"
#include "tools/common/alloc.h"
#include "tools/verify/execution.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WAIT_SLICE_MS = 100 };

/* Followed by the code, the memory's bytes and its scalars. */
typedef struct Request {
    Plan plan;
    size_t code_size;
    size_t memory_size;
    size_t runs;
} Request;

/* One for each run, until one is not `done`. The others are followed by the memory's bytes. */
typedef struct Reply {
    bool done;
    char reason[VERIFY_REASON_SIZE];
} Reply;

typedef struct Channel {
    int socket;
    int64_t left_ms; /* of waiting */
} Channel;

/*
 * Sends for POLLOUT and receives for POLLIN. Time is counted in slices and not by a clock, so that
 * a job that was suspended does not wake up past its deadline.
 */
static bool transfer(Channel *channel, short direction, const void *data, size_t size)
{
    for (char *at = (char *)data, *end = at + size; at < end;) {
        if (channel->left_ms == 0)
            return false;
        int slice = channel->left_ms < WAIT_SLICE_MS ? (int)channel->left_ms : WAIT_SLICE_MS;
        if (poll(&(struct pollfd){.fd = channel->socket, .events = direction}, 1, slice) <= 0) {
            channel->left_ms -= slice;
            continue;
        }
        size_t left = (size_t)(end - at);
        ssize_t moved = direction == POLLIN ? recv(channel->socket, at, left, 0)
                                            : send(channel->socket, at, left, MSG_NOSIGNAL);
        if (moved == 0 || (moved < 0 && errno != EAGAIN))
            return false;
        at += moved > 0 ? moved : 0;
    }
    return true;
}

static bool send_reply(Channel *channel, const Reply *reply, const Memory *memory)
{
    return transfer(channel, POLLOUT, reply, sizeof *reply) &&
           transfer(channel, POLLOUT, memory->bytes, reply->done ? memory->size : 0);
}

typedef struct Series {
    Channel *channel;
    const uint8_t *inputs;
    size_t runs_left;
} Series;

/* The last reply waits until the driver has cleaned up, so that a crash there is this module's. */
static bool reply_and_go_on(void *context, Memory *memory)
{
    Series *series = context;
    if (--series->runs_left == 0 || !send_reply(series->channel, &(Reply){.done = true}, memory))
        return false;
    memcpy(memory->bytes, series->inputs, memory->size);
    return true;
}

static bool serve_request(Channel *channel, Device *device)
{
    Request request = {0};
    if (!transfer(channel, POLLIN, &request, sizeof request))
        return false;
    size_t size = request.code_size + 2 * request.memory_size;
    uint8_t *rest = alloc_array(size + request.memory_size, 1);
    VerifyModule code = {rest, request.code_size};
    Series series = {channel, rest + code.size, request.runs};
    Memory memory = {.bytes = rest + size,
                     .scalars = rest + code.size + request.memory_size,
                     .size = request.memory_size};
    bool alive = transfer(channel, POLLIN, rest, size);
    memcpy(memory.bytes, series.inputs, memory.size);
    Reply reply = {0};
    reply.done = alive && (device->queue || device_open(device, reply.reason)) &&
                 execution_run(device, &request.plan, code, &memory,
                               &(Repetition){reply_and_go_on, &series}, reply.reason);
    alive = alive && send_reply(channel, &reply, &memory);
    free(rest);
    return alive;
}

static _Noreturn void serve(void)
{
    /* Our own layer would optimize both modules, and so hide the difference between them. */
    setenv("SPVCACHE_DISABLE", "1", 1);
    /* Without threads lavapipe orders atomics alike in every run. */
    setenv("LP_NUM_THREADS", "0", 0);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 0);
    Channel channel = {.socket = CHILD_CHANNEL_FD, .left_ms = INT64_MAX};
    Device device = {0};
    while (serve_request(&channel, &device))
        continue;
    _exit(0);
}

static void start_process(Driver *driver, Arena *arena)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0, ends) != 0)
        FAIL(arena, "cannot reach a driver process: %s", strerror(errno));
    /* Drivers chatter, and their crashes are expected. */
    pid_t process = child_fork(&(ChildOptions){.input = CHILD_NO_FILE,
                                               .output = CHILD_NO_FILE,
                                               .errors = CHILD_NO_FILE,
                                               .channel = ends[1],
                                               .close_other_files = true,
                                               .no_core_dump = true});
    if (process == 0)
        serve();
    int error = errno;
    close(ends[1]);
    if (process < 0) {
        close(ends[0]);
        FAIL(arena, "cannot start a driver process: %s", strerror(error));
    }
    driver->process = process;
    driver->socket = ends[0];
}

int driver_stop(Driver *driver)
{
    if (!driver->process)
        return 0;
    kill(driver->process, SIGKILL);
    int status = child_wait(driver->process);
    close(driver->socket);
    driver->process = 0;
    driver->is_busy = false;
    return status;
}

/* Between runs the child says nothing, so any event means that it has gone. */
static bool is_waiting(const Driver *driver)
{
    struct pollfd events = {.fd = driver->socket, .events = POLLIN};
    return driver->process && !driver->is_busy && poll(&events, 1, 0) == 0;
}

static _Noreturn void give_up(Driver *driver, const Channel *channel, Arena *arena)
{
    int status = driver_stop(driver);
    if (channel->left_ms == 0)
        FAIL(arena, "the driver did not finish within %u ms", driver->deadline_ms);
    FAIL(arena, "the driver crashed (%s)",
         WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it exited");
}

void driver_start(Driver *driver, const Plan *plan, VerifyModule code, const Memory *inputs,
                  unsigned runs)
{
    if (!is_waiting(driver)) {
        driver_stop(driver);
        start_process(driver, inputs->arena);
    }
    Channel channel = {.socket = driver->socket, .left_ms = driver->deadline_ms};
    Request request = {*plan, code.size, inputs->size, runs};
    if (!transfer(&channel, POLLOUT, &request, sizeof request) ||
        !transfer(&channel, POLLOUT, code.code, code.size) ||
        !transfer(&channel, POLLOUT, inputs->bytes, inputs->size) ||
        !transfer(&channel, POLLOUT, inputs->scalars, inputs->size))
        give_up(driver, &channel, inputs->arena);
    driver->is_busy = true;
}

const uint8_t *driver_finish(Driver *driver, const Memory *inputs, unsigned runs)
{
    size_t size = inputs->size;
    uint8_t *results = arena_alloc(inputs->arena, runs * size);
    driver->is_busy = false;
    for (size_t i = 0; i < runs; i++) {
        Channel channel = {.socket = driver->socket, .left_ms = driver->deadline_ms};
        Reply reply = {0};
        if (!transfer(&channel, POLLIN, &reply, sizeof reply) ||
            !transfer(&channel, POLLIN, results + i * size, reply.done ? size : 0))
            give_up(driver, &channel, inputs->arena);
        if (!reply.done)
            FAIL(inputs->arena, "%.*s", VERIFY_REASON_SIZE - 1, reply.reason);
    }
    return results;
}
