/*
 * Each run has an empty folder and a process group of its own, so that nothing it leaves behind can
 * reach the next.
 */
#include "tools/fault_test/runner.h"

#include "tools/common/alloc.h"
#include "tools/common/output.h"
#include "tools/common/progress.h"
#include "tools/common/text.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

enum { TAIL_LINES = 10, LONGEST_WAIT_SECONDS = 3600, PIPE_CAPACITY = 64 << 10 };

typedef struct Batch {
    const Program *program;
    RunTail *tail;
    int output[2]; /* a pipe, if there is a tail */
    int child_signals;
    double deadline;
} Batch;

static pid_t start(const Batch *batch, size_t slot, const Run *run)
{
    static unsigned long long files_made;
    char *folder = workspace_folder(slot);
    char *file = alloc_format("%s/%llu.spv", folder, ++files_made);
    const ChildOptions options = {.input = CHILD_NO_FILE,
                                  .output = batch->output[1],
                                  .errors = batch->output[1],
                                  .new_group = true};
    int error = output_create(file, run->code, run->size);
    if (error != 0)
        text_complain("cannot write %s: %s", file, strerror(error));
    pid_t pid = error == 0 ? workspace_start(slot, batch->program, file, &options) : -1;
    free(file);
    free(folder);
    return pid;
}

static void read_output(const Batch *batch)
{
    RunTail *tail = batch->tail;
    if (!tail)
        return;
    char bytes[sizeof tail->bytes + PIPE_CAPACITY];
    memcpy(bytes, tail->bytes, tail->size);
    ssize_t count = read(batch->output[0], bytes + tail->size, PIPE_CAPACITY);
    size_t total = tail->size + (count > 0 ? (size_t)count : 0);
    tail->size = total < sizeof tail->bytes ? total : sizeof tail->bytes;
    memcpy(tail->bytes, bytes + total - tail->size, tail->size);
}

static bool ends_in_time(const Batch *batch, pid_t pid)
{
    while (!child_has_ended(pid, NULL)) {
        double left = batch->deadline - progress_clock();
        if (left <= 0)
            return false;
        struct pollfd sources[] = {{.fd = batch->child_signals, .events = POLLIN},
                                   {.fd = batch->output[0], .events = POLLIN}};
        double wait = left < LONGEST_WAIT_SECONDS ? left : LONGEST_WAIT_SECONDS;
        poll(sources, 2, (int)(wait * 1000) + 1);
        struct signalfd_siginfo signal;
        (void)!read(batch->child_signals, &signal, sizeof signal);
        read_output(batch);
    }
    return true;
}

static bool run_all(Batch *batch, double timeout, Run *runs, size_t count)
{
    pid_t pids[WORKSPACE_SLOTS] = {0};
    bool started = true;
    for (size_t slot = 0; started && slot < count; slot++) {
        pids[slot] = start(batch, slot, &runs[slot]);
        started = pids[slot] > 0;
    }
    batch->deadline = timeout > 0 ? progress_clock() + timeout : INFINITY;
    for (size_t slot = 0; slot < count; slot++) {
        runs[slot].timed_out = started && !ends_in_time(batch, pids[slot]);
        runs[slot].status = workspace_end_group(slot);
        workspace_sweep(slot);
    }
    read_output(batch);
    return started;
}

bool runner_run(const Program *program, double timeout, Run *runs, size_t count, RunTail *tail)
{
    Batch batch = {.program = program, .tail = tail, .output = {-1, CHILD_NO_FILE}};
    sigset_t child;
    sigset_t usual_mask;
    sigemptyset(&child);
    sigaddset(&child, SIGCHLD);
    sigprocmask(SIG_BLOCK, &child, &usual_mask);
    batch.child_signals = signalfd(-1, &child, SFD_CLOEXEC | SFD_NONBLOCK);
    bool ready = batch.child_signals >= 0 && (!tail || pipe2(batch.output, O_CLOEXEC) == 0);
    if (ready && tail) {
        tail->size = 0;
        fcntl(batch.output[0], F_SETFL, O_NONBLOCK);
    }
    bool ran = ready ? run_all(&batch, timeout, runs, count)
                     : text_complain("%s: %s", program->refusal, strerror(errno));
    close(batch.output[0]);
    close(batch.output[1]);
    close(batch.child_signals);
    sigprocmask(SIG_SETMASK, &usual_mask, NULL);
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
