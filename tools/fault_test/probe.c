/* The child fills in a Probe in shared memory, and leaves the module in a file in memory. */
#include "tools/fault_test/probe.h"

#include "base/child.h"
#include "tools/common/alloc.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Of processor time. The first is what the daemon allows a job by default. */
enum { JOB_SECONDS = 10, CHECKED_JOB_SECONDS = 100 };

static void give_up(Probe *probe)
{
    probe->end = PROBE_NOT_RUN;
    snprintf(probe->reason, sizeof probe->reason, "cannot run the optimizer: %s", strerror(errno));
}

static void work(Probe *probe, int file, const Input *input, const OptimizeOptions *options)
{
    OptimizeResult result;
    optimize_traced(alloc_checked(optimizer_create()), input->bytes, input->size, options,
                    &probe->trace, &result);
    memcpy(probe->reason, result.detail, sizeof probe->reason);
    if (result.status == OPTIMIZE_INVALID) {
        probe->end = PROBE_INVALID;
    } else if (result.status == OPTIMIZE_UNCHANGED) {
        probe->end = result.fallback ? PROBE_FELL_BACK : PROBE_UNCHANGED;
    } else if (write(file, result.code, result.size) == (ssize_t)result.size) {
        probe->end = PROBE_OPTIMIZED;
        probe->module.size = result.size;
    } else {
        give_up(probe);
    }
}

static void describe_crash(Probe *probe, int status)
{
    bool is_late = child_exit_code(status) == CHILD_SIGNALLED + SIGXCPU;
    snprintf(probe->reason, sizeof probe->reason, "it %.100s",
             is_late ? "ran out of time" : child_describe(status).text);
}

static void supervise(Probe *probe, int file, const Input *input, const OptimizeOptions *options)
{
    unsigned seconds =
        options->flags & OPTIMIZE_CHECK_EACH_PASS ? CHECKED_JOB_SECONDS : JOB_SECONDS;
    pid_t child = child_fork(&(ChildOptions){.no_core_dump = true, .cpu_seconds = seconds});
    if (child < 0) {
        give_up(probe);
        return;
    }
    if (child == 0) {
        work(probe, file, input, options);
        _exit(0);
    }
    int status = child_wait(child);
    if (probe->end == PROBE_CRASHED)
        describe_crash(probe, status);
    if (probe->end != PROBE_OPTIMIZED)
        return;
    probe->module.bytes = alloc_array(probe->module.size, 1);
    if (pread(file, probe->module.bytes, probe->module.size, 0) != (ssize_t)probe->module.size)
        give_up(probe);
}

Probe probe_run(const Input *input, const OptimizeOptions *options, uint32_t step_limit,
                PassSet held_back)
{
    /* It has crashed until it says otherwise. */
    Probe probe = {PROBE_CRASHED, .trace = {.step_limit = step_limit, .held_back = held_back}};
    int file = memfd_create("spvcache-probe", MFD_CLOEXEC);
    Probe *shared = file < 0 ? MAP_FAILED
                             : mmap(NULL, sizeof probe, PROT_READ | PROT_WRITE,
                                    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) {
        give_up(&probe);
    } else {
        *shared = probe;
        supervise(shared, file, input, options);
        probe = *shared;
        munmap(shared, sizeof probe);
    }
    if (file >= 0)
        close(file);
    return probe;
}

bool probe_failed(const Probe *probe)
{
    return probe->end == PROBE_FELL_BACK || probe->end == PROBE_CRASHED;
}
