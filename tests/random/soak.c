/* Shares seeds among worker processes, so that a crash or a hang costs only its own seed. */
#include "tests/random/trial.h"

#include <errno.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Nothing that a trial allocates is freed, so a worker is replaced after a while. */
enum { SEEDS_PER_WORKER = 200, MOST_WORKERS = 64, PROGRESS_EVERY = 2000 };
enum { TRIAL_SECONDS = 900, MOST_REDUCTIONS = 100 };

/* In memory that the workers share. */
typedef struct Progress {
    _Atomic uint64_t taken;
    _Atomic uint64_t shaders[VERDICT_COUNT];
    Fault current[MOST_WORKERS]; /* what each is working on */
    pid_t workers[MOST_WORKERS];
    _Atomic uint64_t fault_count;
    Fault faults[MOST_REDUCTIONS];
} Progress;

static const char *folder_of(const Soak *soak, uint64_t seed)
{
    return test_format("%s/%" PRIu64, soak->folder, seed);
}

static void remove_folder(const char *folder)
{
    TestPaths files = test_find_files(folder, "");
    for (size_t i = 0; i < files.count; i++)
        unlink(files.paths[i]);
    rmdir(folder);
}

static void report(const Soak *soak, uint64_t seed, const char *what)
{
    const char *folder = folder_of(soak, seed), *log = test_format("%s/log", folder);
    if (!soak->quiet)
        fprintf(stderr, "seed %" PRIu64 ": %s; its files are in %s\n%s", seed, what, folder,
                test_file_exists(log) ? test_read_file(log).data : "");
}

static void keep_for_reduction(Progress *progress, const Fault *fault)
{
    /* The checks that keep a wrong result's candidates well defined know only predicted shaders. */
    bool reducible =
        fault->kind != NO_FAULT && (fault->kind != WRONG_RESULT || fault->oracle == PREDICTED);
    uint64_t index = reducible ? progress->fault_count++ : MOST_REDUCTIONS;
    if (index < MOST_REDUCTIONS)
        progress->faults[index] = *fault;
}

static _Noreturn void work(const Soak *soak, Progress *progress, int slot)
{
    Verifier *verifier = device_create();
    Fault *fault = &progress->current[slot];
    for (int i = 0; i < SEEDS_PER_WORKER; i++) {
        uint64_t index = progress->taken++;
        if (index >= soak->count)
            break;
        if (index > 0 && index % PROGRESS_EVERY == 0)
            fprintf(stderr, "%" PRIu64 " of %" PRIu64 "\n", index, soak->count);
        uint64_t seed = soak->first_seed + index;
        *fault = (Fault){.oracle = soak->oracle, .seed = seed, .injection = soak->injection};
        const char *folder = folder_of(soak, seed);
        if (test_file_exists(folder))
            remove_folder(folder); /* an earlier run's files would mislead */
        ck_assert_msg(mkdir(folder, 0777) == 0 || errno == EEXIST, "cannot make %s", folder);
        alarm(TRIAL_SECONDS);
        Verdict verdict = trial_run(soak, folder, verifier, fault);
        progress->shaders[verdict]++;
        keep_for_reduction(progress, fault);
        if (verdict == PASSED)
            remove_folder(folder);
        else
            report(soak, seed, verdict == FAILED ? "FAILED" : "undecided");
    }
    verifier_destroy(verifier);
    _exit(EXIT_SUCCESS);
}

static void start_worker(const Soak *soak, Progress *progress, int slot)
{
    pid_t worker = fork();
    if (worker == 0) {
        /* Check's handler would end the whole test. */
        (void)signal(SIGALRM, SIG_DFL);
        work(soak, progress, slot);
    }
    ck_assert_int_gt(worker, 0);
    progress->workers[slot] = worker;
}

static void note_death(const Soak *soak, Progress *progress, Fault *fault, int status)
{
    const char *cause = WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "the worker gave up";
    if (fault->kind == CRASH)
        fault->kind = job_death(status);
    progress->shaders[FAILED]++;
    keep_for_reduction(progress, fault);
    report(soak, fault->seed,
           test_format("FAILED (%s)", fault->kind == HANG ? "the optimizer hung" : cause));
}

Totals soak_run(const Soak *soak)
{
    ck_assert_msg(!soak->second_driver || test_file_exists(soak->second_driver),
                  "the second driver's manifest %s is missing", soak->second_driver);
    Progress *progress =
        mmap(NULL, sizeof *progress, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    ck_assert(progress != MAP_FAILED);
    for (int slot = 0; slot < soak->workers && slot < MOST_WORKERS; slot++)
        start_worker(soak, progress, slot);
    int status;
    for (pid_t ended; (ended = wait(&status)) > 0;) {
        int slot = 0;
        while (progress->workers[slot] != ended)
            slot++;
        if (status != 0)
            note_death(soak, progress, &progress->current[slot], status);
        if (progress->taken < soak->count)
            start_worker(soak, progress, slot);
    }
    for (uint64_t i = 0; i < progress->fault_count && i < soak->reductions && i < MOST_REDUCTIONS;
         i++)
        reduction_run(soak, folder_of(soak, progress->faults[i].seed), progress->faults[i]);
    Totals totals;
    for (int i = 0; i < VERDICT_COUNT; i++)
        totals.shaders[i] = progress->shaders[i];
    munmap(progress, sizeof *progress);
    return totals;
}
