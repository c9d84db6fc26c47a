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
enum { DRIVER_DEADLINE_MS = 60000, TRIAL_SECONDS = 300 };

/* In memory that the workers share. */
typedef struct Board {
    _Atomic uint64_t taken;
    _Atomic uint64_t shaders[VERDICT_COUNT];
    uint64_t seeds[MOST_WORKERS]; /* what each is working on */
    pid_t workers[MOST_WORKERS];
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

static _Noreturn void work(const Campaign *campaign, Board *board, int slot)
{
    Verifier *verifier = verifier_create(DRIVER_DEADLINE_MS);
    for (int i = 0; i < SEEDS_PER_WORKER; i++) {
        uint64_t index = board->taken++;
        if (index >= campaign->count)
            break;
        if (index > 0 && index % PROGRESS_EVERY == 0)
            fprintf(stderr, "%" PRIu64 " of %" PRIu64 "\n", index, campaign->count);
        uint64_t seed = board->seeds[slot] = campaign->first_seed + index;
        const char *folder = folder_of(campaign, seed);
        ck_assert_msg(mkdir(folder, 0777) == 0 || errno == EEXIST, "cannot make %s", folder);
        alarm(TRIAL_SECONDS);
        Verdict verdict = trial_run(campaign, seed, folder, verifier);
        board->shaders[verdict]++;
        if (verdict == PASSED)
            remove_folder(folder);
        else
            report(campaign, seed, verdict == FAILED ? "FAILED" : "the original runs wrong too");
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

Tally campaign_run(const Campaign *campaign)
{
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
        if (status != 0) {
            board->shaders[FAILED]++;
            report(campaign, board->seeds[slot],
                   test_format("FAILED (%s)", WIFSIGNALED(status) ? strsignal(WTERMSIG(status))
                                                                  : "the worker gave up"));
        }
        if (board->taken < campaign->count)
            start_worker(campaign, board, slot);
    }
    Tally tally;
    for (int i = 0; i < VERDICT_COUNT; i++)
        tally.shaders[i] = board->shaders[i];
    munmap(board, sizeof *board);
    return tally;
}
