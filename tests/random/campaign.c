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
typedef struct Board {
    _Atomic uint64_t taken;
    _Atomic uint64_t shaders[VERDICT_COUNT];
    Fault current[MOST_WORKERS]; /* what each is working on */
    pid_t workers[MOST_WORKERS];
    _Atomic uint64_t fault_count;
    Fault faults[MOST_REDUCTIONS];
} Board;

static const char *folder_of(const Campaign *campaign, uint64_t seed)
{
    return test_format("%s/%" PRIu64, campaign->folder, seed);
}

static void remove_folder(const char *folder)
{
    TestPaths files = test_find_files(folder, "");
    for (size_t i = 0; i < files.count; i++)
        unlink(files.paths[i]);
    rmdir(folder);
}

static void report(const Campaign *campaign, uint64_t seed, const char *what)
{
    const char *folder = folder_of(campaign, seed), *log = test_format("%s/log", folder);
    if (!campaign->quiet)
        fprintf(stderr, "seed %" PRIu64 ": %s; its files are in %s\n%s", seed, what, folder,
                test_file_exists(log) ? test_read_file(log).data : "");
}

static void keep_for_reduction(Board *board, const Fault *fault)
{
    /* The checks that keep a wrong result's candidates well defined know only predicted shaders. */
    bool reducible =
        fault->kind != NO_FAULT && (fault->kind != WRONG_RESULT || fault->oracle == PREDICTED);
    uint64_t index = reducible ? board->fault_count++ : MOST_REDUCTIONS;
    if (index < MOST_REDUCTIONS)
        board->faults[index] = *fault;
}

static _Noreturn void work(const Campaign *campaign, Board *board, int slot)
{
    Verifier *verifier = device_create();
    Fault *fault = &board->current[slot];
    for (int i = 0; i < SEEDS_PER_WORKER; i++) {
        uint64_t index = board->taken++;
        if (index >= campaign->count)
            break;
        if (index > 0 && index % PROGRESS_EVERY == 0)
            fprintf(stderr, "%" PRIu64 " of %" PRIu64 "\n", index, campaign->count);
        uint64_t seed = campaign->first_seed + index;
        *fault = (Fault){.oracle = campaign->oracle, .seed = seed, .spoiler = campaign->spoiler};
        const char *folder = folder_of(campaign, seed);
        if (test_file_exists(folder))
            remove_folder(folder); /* an earlier run's files would mislead */
        ck_assert_msg(mkdir(folder, 0777) == 0 || errno == EEXIST, "cannot make %s", folder);
        alarm(TRIAL_SECONDS);
        Verdict verdict = trial_run(campaign, folder, verifier, fault);
        board->shaders[verdict]++;
        keep_for_reduction(board, fault);
        if (verdict == PASSED)
            remove_folder(folder);
        else
            report(campaign, seed, verdict == FAILED ? "FAILED" : "undecided");
    }
    verifier_destroy(verifier);
    _exit(EXIT_SUCCESS);
}

static void start_worker(const Campaign *campaign, Board *board, int slot)
{
    pid_t worker = fork();
    if (worker == 0) {
        /* Check's handler would end the whole test. */
        (void)signal(SIGALRM, SIG_DFL);
        work(campaign, board, slot);
    }
    ck_assert_int_gt(worker, 0);
    board->workers[slot] = worker;
}

static void note_death(const Campaign *campaign, Board *board, Fault *fault, int status)
{
    const char *cause = WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "the worker gave up";
    if (fault->kind == CRASH)
        fault->kind = job_death(status);
    board->shaders[FAILED]++;
    keep_for_reduction(board, fault);
    report(campaign, fault->seed,
           test_format("FAILED (%s)", fault->kind == HANG ? "the optimizer hung" : cause));
}

Tally campaign_run(const Campaign *campaign)
{
    ck_assert_msg(!campaign->second_driver || test_file_exists(campaign->second_driver),
                  "the second driver's manifest %s is missing", campaign->second_driver);
    Board *board =
        mmap(NULL, sizeof *board, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    ck_assert(board != MAP_FAILED);
    for (int slot = 0; slot < campaign->workers && slot < MOST_WORKERS; slot++)
        start_worker(campaign, board, slot);
    int status;
    for (pid_t ended; (ended = wait(&status)) > 0;) {
        int slot = 0;
        while (board->workers[slot] != ended)
            slot++;
        if (status != 0)
            note_death(campaign, board, &board->current[slot], status);
        if (board->taken < campaign->count)
            start_worker(campaign, board, slot);
    }
    for (uint64_t i = 0; i < board->fault_count && i < campaign->reductions && i < MOST_REDUCTIONS;
         i++)
        reduction_run(campaign, folder_of(campaign, board->faults[i].seed), board->faults[i]);
    Tally tally;
    for (int i = 0; i < VERDICT_COUNT; i++)
        tally.shaders[i] = board->shaders[i];
    munmap(board, sizeof *board);
    return tally;
}
