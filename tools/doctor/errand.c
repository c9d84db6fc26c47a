/* The child writes to a file in memory, so that nothing it leaves running can hold us up. */
#include "tools/doctor/errand.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 20, TAIL_SIZE = 1024 };

static _Noreturn void be_child(Errand *errand, const char *argument, int output)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGALRM, SIG_DFL);
    alarm(PATIENCE_SECONDS);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    int status = errand(argument);
    fflush(NULL);
    _exit(status);
}

static const char *last_line(Checkup *checkup, int output)
{
    char tail[TAIL_SIZE + 1] = "";
    off_t size = lseek(output, 0, SEEK_END);
    ssize_t end = pread(output, tail, TAIL_SIZE, size > TAIL_SIZE ? size - TAIL_SIZE : 0);
    while (end > 0 && tail[end - 1] == '\n')
        tail[--end] = '\0';
    const char *newline = strrchr(tail, '\n');
    return checkup_format(checkup, "%s", newline ? newline + 1 : tail);
}

static ErrandResult result_of(Checkup *checkup, int raw, int output)
{
    if (WIFSIGNALED(raw))
        return (ErrandResult){ERRAND_SIGNALLED + WTERMSIG(raw),
                              WTERMSIG(raw) == SIGALRM ? "it hung" : strsignal(WTERMSIG(raw))};
    const char *line = last_line(checkup, output);
    return (ErrandResult){WEXITSTATUS(raw), *line != '\0' ? line : "it printed nothing"};
}

ErrandResult errand_run(Checkup *checkup, Errand *errand, const char *argument)
{
    signal(SIGCHLD, SIG_DFL); /* if our parent ignored it, the exit status would be lost */
    int output = memfd_create("spvcache-doctor", MFD_CLOEXEC);
    pid_t child = output >= 0 ? fork() : -1;
    if (child == 0)
        be_child(errand, argument, output);
    int raw = 0;
    ErrandResult result = child > 0 && waitpid(child, &raw, 0) == child
                              ? result_of(checkup, raw, output)
                              : (ErrandResult){ERRAND_SIGNALLED, strerror(errno)};
    if (output >= 0)
        close(output);
    return result;
}
