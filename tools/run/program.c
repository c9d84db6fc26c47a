/* Standing between a program and whoever launched us, without either noticing. */
#include "tools/run/program.h"

#include "base/child.h"
#include "tools/common/text.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STATUS_CANNOT_RUN = 126, STATUS_NOT_FOUND = 127 };

typedef struct Child {
    pid_t pid;
    bool stopped;
    int stop_signal; /* by which the job was told to stop, or 0 */
} Child;

static int explain_failure(const char *name)
{
    int error = errno;
    text_complain("cannot run '%s': %s", name, strerror(error));
    return error == ENOENT || error == ENOTDIR ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN;
}

void program_become(char *const *arguments)
{
    execvp(arguments[0], arguments);
    _exit(explain_failure(arguments[0]));
}

/* Lets the signal do to this process what it does by default. */
static void raise_with_default(int number)
{
    struct sigaction action_before;
    sigset_t mask_before;
    sigset_t one;
    sigemptyset(&one);
    sigaddset(&one, number);
    bool changed =
        sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, &action_before) == 0;
    raise(number);
    sigprocmask(SIG_UNBLOCK, &one, &mask_before);
    sigprocmask(SIG_SETMASK, &mask_before, NULL);
    if (changed)
        sigaction(number, &action_before, NULL);
}

static bool is_job_stop(int number)
{
    return number == SIGTSTP || number == SIGTTIN || number == SIGTTOU;
}

static bool child_has_it(const Child *child, const siginfo_t *signal)
{
    if (signal->si_code != SI_KERNEL)
        return signal->si_pid == child->pid;
    /* A terminal signals the whole group, except that its hangup goes to the session's leader. */
    bool for_leader =
        (signal->si_signo == SIGHUP || signal->si_signo == SIGCONT) && getsid(0) == getpid();
    return !for_leader && getpgid(child->pid) == getpgrp();
}

static void pass_on(Child *child, const siginfo_t *signal)
{
    if (!child_has_it(child, signal))
        kill(child->pid, signal->si_signo);
    if (is_job_stop(signal->si_signo))
        child->stop_signal = signal->si_signo;
    else if (signal->si_signo == SIGCONT)
        child->stop_signal = 0;
}

static bool has_ended(Child *child, int *status)
{
    while (waitpid(child->pid, status, WNOHANG | WUNTRACED | WCONTINUED) > 0) {
        if (WIFEXITED(*status) || WIFSIGNALED(*status))
            return true;
        child->stopped = WIFSTOPPED(*status);
        if (child->stopped && is_job_stop(WSTOPSIG(*status)))
            child->stop_signal = WSTOPSIG(*status);
    }
    return false;
}

/*
 * The shell watches us, so we stop with the job. Not for a SIGSTOP to the child alone, whose sender
 * would never wake us, nor if SIGCONT has come already, which stopping would discard.
 */
static bool must_stop(const Child *child)
{
    sigset_t pending;
    return child->stopped && child->stop_signal != 0 && sigpending(&pending) == 0 &&
           !sigismember(&pending, SIGCONT);
}

static int supervise(pid_t pid, const sigset_t *signals)
{
    Child child = {.pid = pid};
    int status = 0;
    while (!has_ended(&child, &status)) {
        if (must_stop(&child)) {
            raise_with_default(child.stop_signal);
            child = (Child){.pid = pid};
        }
        siginfo_t signal;
        if (sigwaitinfo(signals, &signal) > 0 && signal.si_signo != SIGCHLD)
            pass_on(&child, &signal);
    }
    /* What came for the program as it ended, such as the Ctrl-C that ended it, is not for us. */
    while (sigtimedwait(signals, NULL, &(struct timespec){0}) > 0)
        continue;
    return status;
}

int program_run(char *const *arguments)
{
    sigset_t all;
    sigset_t mask_before;
    struct sigaction action_before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &mask_before);
    /* If this is ignored, the exit status is lost. */
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &action_before);

    /* That the child dies with us is the one way to pass SIGKILL on. */
    pid_t pid = child_fork(&(ChildOptions){.keeps_signals = true});
    int status = 0;
    if (pid != 0)
        status = pid > 0 ? supervise(pid, &all) : W_EXITCODE(explain_failure(arguments[0]), 0);

    sigaction(SIGCHLD, &action_before, NULL);
    sigprocmask(SIG_SETMASK, &mask_before, NULL);
    if (pid == 0)
        program_become(arguments);
    return status;
}

void program_exit_like(int status)
{
    if (WIFEXITED(status))
        exit(WEXITSTATUS(status));
    prctl(PR_SET_DUMPABLE, 0); /* our core would replace the program's */
    raise_with_default(WTERMSIG(status));
    exit(CHILD_SIGNALLED + WTERMSIG(status));
}
