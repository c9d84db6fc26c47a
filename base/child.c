#include "base/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define NULL_DEVICE "/dev/null"

/* What the child's descriptor `fd` is to be. */
static int source_of(const ChildOptions *options, int fd)
{
    const int sources[] = {options->input, options->output, options->errors, options->channel};
    return sources[fd];
}

static int first_other_file(const ChildOptions *options)
{
    return options->channel != 0 ? CHILD_CHANNEL_FD + 1 : CHILD_CHANNEL_FD;
}

static void keep_statuses(void)
{
    struct sigaction action;
    if (sigaction(SIGCHLD, NULL, &action) == 0 && action.sa_handler == SIG_IGN)
        signal(SIGCHLD, SIG_DFL);
}

static void init_file_actions(posix_spawn_file_actions_t *actions, const ChildOptions *options)
{
    posix_spawn_file_actions_init(actions);
    for (int fd = 0; fd <= CHILD_CHANNEL_FD; fd++) {
        int source = source_of(options, fd);
        if (source == CHILD_NO_FILE)
            posix_spawn_file_actions_addopen(actions, fd, NULL_DEVICE, O_RDWR, 0);
        else if (source != 0)
            posix_spawn_file_actions_adddup2(actions, source, fd);
    }
    if (options->close_other_files)
        posix_spawn_file_actions_addclosefrom_np(actions, first_other_file(options));
    if (options->folder)
        posix_spawn_file_actions_addchdir_np(actions, options->folder);
}

static void init_attributes(posix_spawnattr_t *attributes, const ChildOptions *options)
{
    sigset_t signals;
    posix_spawnattr_init(attributes);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(attributes, &signals);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(attributes, &signals);
    int flags = POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK;
    if (options->new_session)
        flags |= POSIX_SPAWN_SETSID;
    else if (options->new_group)
        flags |= POSIX_SPAWN_SETPGROUP;
    posix_spawnattr_setflags(attributes, (short)flags);
}

pid_t child_spawn(char *const *arguments, const ChildOptions *options)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    init_file_actions(&actions, options);
    init_attributes(&attributes, options);
    keep_statuses();
    pid_t pid = -1;
    int error =
        posix_spawnp(&pid, options->program ? options->program : arguments[0], &actions,
                     &attributes, arguments, options->environment ? options->environment : environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    errno = error;
    return error == 0 ? pid : -1;
}

static void set_files(const ChildOptions *options)
{
    for (int fd = 0; fd <= CHILD_CHANNEL_FD; fd++) {
        int source = source_of(options, fd);
        if (source == CHILD_NO_FILE) {
            close(fd);
            open(NULL_DEVICE, O_RDWR); /* takes the lowest free number */
        } else if (source != 0) {
            dup2(source, fd);
            fcntl(fd, F_SETFD, 0); /* dup2 does nothing if the two are the same */
        }
    }
    if (options->close_other_files)
        closefrom(first_other_file(options));
}

static void set_up_child(const ChildOptions *options, pid_t parent)
{
    if (!options->outlives_parent) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (getppid() != parent)
            _exit(CHILD_SIGNALLED + SIGKILL);
    }
    if (options->new_session)
        setsid();
    else if (options->new_group)
        setpgid(0, 0);
    if (options->no_core_dump)
        prctl(PR_SET_DUMPABLE, 0); /* RLIMIT_CORE does not stop a dump into a pipe */
    if (options->cpu_seconds > 0)
        setrlimit(RLIMIT_CPU, &(struct rlimit){options->cpu_seconds, options->cpu_seconds + 1});
    set_files(options);
    for (int number = 1; number < NSIG && !options->keeps_signals; number++)
        signal(number, SIG_DFL);
}

pid_t child_fork(const ChildOptions *options)
{
    /* None of the parent's handlers may run in the child. */
    sigset_t all;
    sigset_t mask;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &mask);
    keep_statuses();
    pid_t parent = getpid();
    pid_t pid = fork();
    if (pid == 0)
        set_up_child(options, parent);
    if (pid == 0 && !options->keeps_signals)
        sigemptyset(&mask);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    return pid;
}

int child_wait(pid_t pid)
{
    int status = -1;
    while (pid > 0 && waitpid(pid, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

bool child_has_ended(pid_t pid, int *status)
{
    siginfo_t child = {0};
    if (waitid(P_PID, (id_t)pid, &child, WEXITED | WNOHANG | WNOWAIT) == 0 && child.si_pid == 0)
        return false;
    if (status)
        *status = child.si_code == CLD_EXITED ? W_EXITCODE(child.si_status, 0)
                                              : W_EXITCODE(0, child.si_status);
    return true;
}

int child_exit_code(int status)
{
    return WIFEXITED(status) ? WEXITSTATUS(status) : CHILD_SIGNALLED + WTERMSIG(status);
}

ChildText child_describe(int status)
{
    ChildText end;
    if (WIFEXITED(status))
        snprintf(end.text, sizeof end.text, "exited with status %d", WEXITSTATUS(status));
    else
        snprintf(end.text, sizeof end.text, "died of signal %d (%s)", WTERMSIG(status),
                 strsignal(WTERMSIG(status)));
    return end;
}

ChildText child_last_line(int fd)
{
    ChildText line = {""};
    off_t end = lseek(fd, 0, SEEK_CUR); /* the child's position, which is shared */
    off_t size = end < (off_t)sizeof line.text ? end : (off_t)sizeof line.text - 1;
    ssize_t length = size > 0 ? pread(fd, line.text, (size_t)size, end - size) : 0;
    while (length > 0 && line.text[length - 1] == '\n')
        line.text[--length] = '\0';
    const char *newline = strrchr(line.text, '\n');
    if (newline)
        memmove(line.text, newline + 1, strlen(newline));
    return line;
}
