#include "tools/reduce/rehearsal.h"

#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LEAST_SECONDS = 2, WORDS_PER_SECOND = 1 << 18 };

static _Noreturn void rehearse(Module *m, const Finder *finder, const Opportunity *chunk,
                               size_t count)
{
    /* None of the host's handlers may run here, and a crash is to leave no trace. */
    for (int number = 1; number < SIGRTMIN; number++)
        signal(number, SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_DUMPABLE, 0);
    close(STDERR_FILENO);
    rlim_t seconds = LEAST_SECONDS + m->word_count / WORDS_PER_SECOND;
    setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds});

    /* An orderly failure does the parent no harm. */
    if (setjmp(m->arena->failure->jump))
        _exit(0);
    for (size_t i = 0; i < count; i++)
        finder->apply(m, chunk[i]);
    _exit(0);
}

bool rehearsal_survives(Module *m, const Finder *finder, const Opportunity *chunk, size_t count)
{
    pid_t child = fork();
    if (child == 0)
        rehearse(m, finder, chunk, count);
    int status = 0;
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return status == 0;
}
