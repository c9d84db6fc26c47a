/* The signals are blocked, and read from a descriptor. */
#include "tools/bisect_run/watch.h"

#include "base/text.h"
#include "tools/run/program.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

bool watch_begin(Watch *watch)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGCHLD};
    signal(SIGCHLD, SIG_DFL); /* if this is ignored, exit statuses are lost */
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < sizeof numbers / sizeof numbers[0]; i++) {
        struct sigaction action;
        if (sigaction(numbers[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&signals, numbers[i]);
    }
    *watch = (Watch){.fd = signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK)};
    if (watch->fd < 0)
        return text_complain("cannot watch for signals: %s", strerror(errno));
    sigprocmask(SIG_BLOCK, &signals, &watch->mask_before);
    return true;
}

void watch_end(Watch *watch)
{
    close(watch->fd);
    if (watch->interruption != 0)
        program_exit_like(W_EXITCODE(0, watch->interruption));
    sigprocmask(SIG_SETMASK, &watch->mask_before, NULL);
}

bool watch_wait(Watch *watch, int input, int timeout_ms)
{
    struct pollfd watched[] = {{watch->fd, POLLIN, 0}, {input, POLLIN, 0}};
    poll(watched, 2, timeout_ms);
    struct signalfd_siginfo signal;
    while (read(watch->fd, &signal, sizeof signal) == sizeof signal)
        if (signal.ssi_signo != SIGCHLD)
            watch->interruption = (int)signal.ssi_signo;
    return watched[1].revents != 0;
}
