/*
 * Each run has an empty folder and a process group of its own, so that nothing it leaves behind can
 * reach the next. Ends, output and timeouts are awaited in one poll().
 */
#include "tools/fault_test/runner.h"

#include "tools/common/alloc.h"
#include "tools/common/executable.h"
#include "tools/common/output.h"
#include "tools/common/progress.h"
#include "tools/common/text.h"
#include "tools/fault_test/workspace.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

enum { TAIL_LINES = 10, LONGEST_WAIT_SECONDS = 3600, PIPE_CAPACITY = 64 << 10 };

typedef struct Slot {
    Run *run; /* NULL while the slot is free */
    char *file;
    pid_t pid;
    int output; /* or -1 */
    double started;
} Slot;

typedef struct Pool {
    const Runner *runner;
    Slot *slots;
    size_t slot_count;
    size_t busy;
    int child_signals;
} Pool;

static size_t index_of(const Pool *pool, const Slot *slot)
{
    return (size_t)(slot - pool->slots);
}

static bool start(Pool *pool, Slot *slot, Run *run)
{
    *slot = (Slot){.run = run, .file = workspace_new_path(index_of(pool, slot)), .output = -1};
    pool->busy++;
    int error = output_create(slot->file, run->code, run->size);
    if (error != 0)
        return text_complain("cannot write %s: %s", slot->file, strerror(error));

    int ends[2] = {-1, CHILD_NO_FILE};
    if (run->tail && pipe2(ends, O_CLOEXEC) != 0)
        return text_complain("cannot make a pipe: %s", strerror(errno));
    slot->output = ends[0];
    slot->started = progress_clock();
    const Runner *runner = pool->runner;
    const ChildOptions options = {
        .input = CHILD_NO_FILE, .output = ends[1], .errors = ends[1], .new_group = true};
    slot->pid = workspace_start(index_of(pool, slot), runner->path, runner->arguments, slot->file,
                                &options);
    error = errno;
    if (run->tail) {
        run->tail->size = 0;
        close(ends[1]);
        fcntl(slot->output, F_SETFL, O_NONBLOCK);
    }
    if (slot->pid > 0)
        return true;
    char *why = executable_explain(runner->path, error);
    text_complain("cannot start %s '%s': %s", runner->role, runner->arguments[0], why);
    free(why);
    return false;
}

static void close_output(Slot *slot)
{
    if (slot->output >= 0)
        close(slot->output);
    slot->output = -1;
}

static void read_output(Slot *slot)
{
    if (slot->output < 0)
        return;
    RunTail *tail = slot->run->tail;
    char bytes[sizeof tail->bytes + PIPE_CAPACITY];
    memcpy(bytes, tail->bytes, tail->size);
    ssize_t count = read(slot->output, bytes + tail->size, PIPE_CAPACITY);
    if (count == 0)
        close_output(slot);
    if (count <= 0)
        return;
    size_t total = tail->size + (size_t)count;
    tail->size = total < sizeof tail->bytes ? total : sizeof tail->bytes;
    memcpy(tail->bytes, bytes + total - tail->size, tail->size);
}

static void finish(Pool *pool, Slot *slot, bool timed_out)
{
    slot->run->seconds = progress_clock() - slot->started;
    slot->run->timed_out = timed_out;
    slot->run->status = workspace_end_group(index_of(pool, slot));
    read_output(slot);
    close_output(slot);
    workspace_sweep(index_of(pool, slot));
    free(slot->file);
    slot->run = NULL;
    pool->busy--;
}

static double seconds_left(const Pool *pool, const Slot *slot)
{
    double timeout = pool->runner->timeout;
    return timeout > 0 ? slot->started + timeout - progress_clock() : LONGEST_WAIT_SECONDS;
}

static void await_event(const Pool *pool)
{
    struct pollfd sources[WORKSPACE_SLOTS + 1];
    nfds_t count = 0;
    sources[count++] = (struct pollfd){.fd = pool->child_signals, .events = POLLIN};
    double wait = LONGEST_WAIT_SECONDS;
    for (const Slot *slot = pool->slots; slot < pool->slots + pool->slot_count; slot++) {
        if (!slot->run)
            continue;
        if (slot->output >= 0)
            sources[count++] = (struct pollfd){.fd = slot->output, .events = POLLIN};
        double left = seconds_left(pool, slot);
        wait = left < wait ? left : wait;
    }
    poll(sources, count, wait > 0 ? (int)(wait * 1000) + 1 : 0);
    struct signalfd_siginfo signal;
    while (read(pool->child_signals, &signal, sizeof signal) > 0)
        continue;
}

static void serve_slots(Pool *pool)
{
    await_event(pool);
    for (Slot *slot = pool->slots; slot < pool->slots + pool->slot_count; slot++) {
        if (!slot->run)
            continue;
        read_output(slot);
        bool ended = child_has_ended(slot->pid, NULL);
        if (ended || seconds_left(pool, slot) <= 0)
            finish(pool, slot, !ended);
    }
}

static bool run_all(Pool *pool, Run *runs, size_t count)
{
    bool going = true;
    for (size_t next = 0; going && (next < count || pool->busy > 0);) {
        for (size_t i = 0; going && next < count && i < pool->slot_count; i++)
            if (!pool->slots[i].run)
                going = start(pool, &pool->slots[i], &runs[next++]);
        if (going)
            serve_slots(pool);
    }
    for (size_t i = 0; i < pool->slot_count; i++)
        if (pool->slots[i].run)
            finish(pool, &pool->slots[i], false);
    return going;
}

bool runner_run(const Runner *runner, Run *runs, size_t count)
{
    size_t jobs = runner->jobs ? runner->jobs : 1;
    Pool pool = {.runner = runner, .slot_count = jobs < WORKSPACE_SLOTS ? jobs : WORKSPACE_SLOTS};
    sigset_t child;
    sigemptyset(&child);
    sigaddset(&child, SIGCHLD);
    pool.child_signals = signalfd(-1, &child, SFD_CLOEXEC | SFD_NONBLOCK);
    if (pool.child_signals < 0)
        return text_complain("cannot wait for %s: %s", runner->role, strerror(errno));
    sigset_t usual_mask;
    sigprocmask(SIG_BLOCK, &child, &usual_mask);
    pool.slots = alloc_array(pool.slot_count, sizeof *pool.slots);
    bool ran = run_all(&pool, runs, count);
    free(pool.slots);
    sigprocmask(SIG_SETMASK, &usual_mask, NULL);
    close(pool.child_signals);
    return ran;
}

void run_tail_print(const RunTail *tail)
{
    const char *end = tail->bytes + tail->size;
    while (end > tail->bytes && end[-1] == '\n')
        end--;
    const char *line = end;
    for (int lines = 0; line > tail->bytes && (line[-1] != '\n' || ++lines < TAIL_LINES);)
        line--;
    while (line < end) {
        const char *newline = memchr(line, '\n', (size_t)(end - line));
        int length = (int)((newline ? newline : end) - line);
        char *text = alloc_format("    %.*s", length, line);
        text_write(stderr, text);
        fputc('\n', stderr);
        free(text);
        line += length + (newline != NULL);
    }
}
