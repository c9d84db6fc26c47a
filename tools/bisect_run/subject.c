/* The child is reaped last, so that the id of its group cannot pass to a stranger before. */
#include "tools/bisect_run/subject.h"

#include "clients/lib/attempt.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { GRACE_MS = 2000 };

static _Noreturn void become(char *const *arguments, const Watch *watch, int errors)
{
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigprocmask(SIG_SETMASK, &watch->mask_before, NULL);
    close(STDIN_FILENO);
    open("/dev/null", O_RDONLY);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    execvp(arguments[0], arguments);
    int error = errno;
    _exit(write(errors, &error, sizeof error) < 0 ? 2 : 1);
}

pid_t subject_start(char *const *arguments, const Watch *watch)
{
    int errors[2] = {-1, -1};
    pid_t pid = pipe2(errors, O_CLOEXEC) == 0 ? fork() : -1;
    if (pid == 0)
        become(arguments, watch, errors[1]);
    int error = errno;
    close(errors[1]);
    if (pid > 0 && read(errors[0], &error, sizeof error) > 0) {
        waitpid(pid, NULL, 0);
        pid = -1;
    }
    close(errors[0]);
    if (pid < 0)
        text_complain("cannot run '%s': %s", arguments[0], strerror(error));
    return pid;
}

static bool has_ended(pid_t pid, Ending *ending)
{
    siginfo_t child = {0};
    if (waitid(P_PID, (id_t)pid, &child, WEXITED | WNOHANG | WNOWAIT) == 0 && child.si_pid == 0)
        return false;
    *ending = (Ending){child.si_code == CLD_EXITED ? ENDING_EXIT : ENDING_SIGNAL, child.si_status};
    return true;
}

static void stop(pid_t pid, Watch *watch)
{
    kill(-pid, SIGTERM);
    Attempt grace = attempt_begin(GRACE_MS);
    Ending ending;
    while (!has_ended(pid, &ending) && attempt_remaining_ms(&grace) > 0)
        watch_wait(watch, -1, attempt_remaining_ms(&grace));
    kill(-pid, SIGKILL);
}

Ending subject_await(pid_t pid, unsigned timeout_ms, Watch *watch)
{
    Attempt run = attempt_begin(timeout_ms);
    Ending ending;
    while (!has_ended(pid, &ending)) {
        int remaining_ms = timeout_ms > 0 ? attempt_remaining_ms(&run) : -1;
        if (remaining_ms == 0 || watch->interruption != 0) {
            stop(pid, watch);
            return (Ending){ENDING_STOPPED, 0};
        }
        watch_wait(watch, -1, remaining_ms);
    }
    return ending;
}

void subject_finish(pid_t pid)
{
    kill(-pid, SIGKILL);
    waitpid(pid, NULL, 0);
}

Label subject_describe(Ending ending)
{
    Label label = {"had to be stopped"};
    if (ending.kind != ENDING_STOPPED)
        snprintf(label.text, sizeof label.text,
                 ending.kind == ENDING_EXIT ? "exited with status %d" : "died of signal %d",
                 ending.number);
    return label;
}
