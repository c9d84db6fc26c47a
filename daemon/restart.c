/* Replaces a daemon that a damaged cache file has brought down. */
#include "daemon/restart.h"

#include "store/store.h"

#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static char program[PATH_MAX];
static char **arguments;
static volatile sig_atomic_t wanted;

/* Runs in a signal handler. The exec closes every connection, and so ends the workers. */
static void restart(bool can_start_again)
{
    static const char line[] = "spvcached: the cache file caused a crash or a hang\n";
    (void)!write(STDERR_FILENO, line, sizeof line - 1);
    if (can_start_again && wanted) {
        signal(SIGCHLD, SIG_IGN); /* nobody will wait for those workers */
        sigset_t none;
        sigemptyset(&none);
        sigprocmask(SIG_SETMASK, &none, NULL);
        execv(program, arguments);
    }
    _exit(EXIT_FAILURE);
}

void restart_prepare(char **argv)
{
    arguments = argv;
    wanted = readlink("/proc/self/exe", program, sizeof program - 1) > 0;
    store_guard(restart);
}

void restart_cancel(void)
{
    wanted = false;
}
