/* Both ends of the conversation with the driver's process, which is a fork of this one. */
#include "tools/verify/driver.h"

#include "base/child.h"
#include "tools/verify/execution.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { WAIT_SLICE_MS = 100 };

#define NO_DEADLINE INT64_MAX

/* Followed by the plan, the code, the memory's bytes and its scalars. */
typedef struct Request {
    size_t word_count;
    size_t memory_size;
} Request;

/* Followed by the memory's bytes if `done`. */
typedef struct Reply {
    bool done;
    char reason[VERIFY_REASON_SIZE];
} Reply;

typedef struct Channel {
    int socket;
    int64_t left_ms; /* of waiting, or NO_DEADLINE */
    bool timed_out;
} Channel;

static int64_t now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/*
 * After a send or receive that moved nothing: waits, and says whether to try again. No wait counts
 * for more than its slice, so that a job that was suspended does not wake up past its deadline.
 */
static bool wait_to_retry(Channel *channel, ssize_t moved, short event)
{
    if (moved == 0 || (errno != EAGAIN && errno != EINTR))
        return false;
    channel->timed_out = channel->left_ms <= 0;
    if (channel->timed_out)
        return false;
    struct pollfd wanted = {.fd = channel->socket, .events = event};
    if (channel->left_ms == NO_DEADLINE)
        return poll(&wanted, 1, -1) >= 0 || errno == EINTR;
    int slice = channel->left_ms < WAIT_SLICE_MS ? (int)channel->left_ms : WAIT_SLICE_MS;
    int64_t started = now_ms();
    bool waited = poll(&wanted, 1, slice) >= 0 || errno == EINTR;
    int64_t spent = now_ms() - started;
    channel->left_ms -= spent < slice ? spent : slice;
    return waited;
}

static bool channel_send(Channel *channel, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t moved = send(channel->socket, (const char *)data + done, size - done, MSG_NOSIGNAL);
        if (moved > 0)
            done += (size_t)moved;
        else if (!wait_to_retry(channel, moved, POLLOUT))
            return false;
    }
    return true;
}

static bool channel_receive(Channel *channel, void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t moved = recv(channel->socket, (char *)data + done, size - done, 0);
        if (moved > 0)
            done += (size_t)moved;
        else if (!wait_to_retry(channel, moved, POLLIN))
            return false;
    }
    return true;
}

static bool serve_request(Channel *channel, Device *device)
{
    Request request;
    Plan plan;
    if (!channel_receive(channel, &request, sizeof request) ||
        !channel_receive(channel, &plan, sizeof plan))
        return false;
    Words code = {.words = calloc(request.word_count, sizeof(uint32_t)),
                  .count = request.word_count};
    Memory memory = {0};
    bool alive = code.words && memory_grow(&memory, request.memory_size) &&
                 channel_receive(channel, code.words, code.count * sizeof(uint32_t)) &&
                 channel_receive(channel, memory.bytes, memory.size) &&
                 channel_receive(channel, memory.scalars, memory.size);
    if (alive) {
        Reply reply = {0};
        reply.done = (device->queue || device_open(device, reply.reason)) &&
                     execution_run(device, &plan, &code, &memory, reply.reason);
        alive = channel_send(channel, &reply, sizeof reply) &&
                channel_send(channel, memory.bytes, reply.done ? memory.size : 0);
    }
    free(code.words);
    memory_free(&memory);
    return alive;
}

static _Noreturn void serve(void)
{
    /* Our own layer would optimize both modules, and so hide the difference between them. */
    setenv("SPVCACHE_DISABLE", "1", 1);
    /* Without threads lavapipe orders atomics alike in every run. */
    setenv("LP_NUM_THREADS", "0", 0);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 0);
    Channel channel = {.socket = CHILD_CHANNEL_FD, .left_ms = NO_DEADLINE};
    Device device = {0};
    while (serve_request(&channel, &device))
        continue;
    _exit(0);
}

static bool start(Driver *driver, char *reason)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0, ends) != 0)
        return FAIL(reason, "cannot reach a driver process: %s", strerror(errno));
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
        return FAIL(reason, "cannot start a driver process: %s", strerror(error));
    }
    driver->process = process;
    driver->socket = ends[0];
    return true;
}

int driver_stop(Driver *driver)
{
    if (!driver->process)
        return 0;
    kill(driver->process, SIGKILL);
    int status = child_wait(driver->process);
    close(driver->socket);
    driver->process = 0;
    return status;
}

/* Between runs the child says nothing, so any event means that it has gone. */
static bool is_waiting(const Driver *driver)
{
    struct pollfd events = {.fd = driver->socket, .events = POLLIN};
    return driver->process && poll(&events, 1, 0) == 0;
}

bool driver_run(Driver *driver, const Plan *plan, const Words *code, const Memory *inputs,
                uint8_t *result, char *reason)
{
    if (!is_waiting(driver)) {
        driver_stop(driver);
        if (!start(driver, reason))
            return false;
    }
    Channel channel = {.socket = driver->socket, .left_ms = driver->deadline_ms};
    Request request = {code->count, inputs->size};
    Reply reply;
    if (channel_send(&channel, &request, sizeof request) &&
        channel_send(&channel, plan, sizeof *plan) &&
        channel_send(&channel, code->words, code->count * sizeof(uint32_t)) &&
        channel_send(&channel, inputs->bytes, inputs->size) &&
        channel_send(&channel, inputs->scalars, inputs->size) &&
        channel_receive(&channel, &reply, sizeof reply) &&
        channel_receive(&channel, result, reply.done ? inputs->size : 0))
        return reply.done || FAIL(reason, "%.*s", VERIFY_REASON_SIZE - 1, reply.reason);

    int status = driver_stop(driver);
    if (channel.timed_out)
        return FAIL(reason, "the driver did not finish within %u ms", driver->deadline_ms);
    return FAIL(reason, "the driver crashed (%s)",
                WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it exited");
}
