#include "tools/run/orphan.h"

#include "base/child.h"
#include "tools/launches/processes.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Returns only in the child, once this process has gone. */
static void leave_child(int channel)
{
    pid_t parent = getpid();
    /* The game waits for this process, so all that can be is left to the child. */
    if (child_fork(&(ChildOptions){.input = CHILD_NO_FILE,
                                   .output = CHILD_NO_FILE,
                                   .errors = CHILD_NO_FILE,
                                   .channel = channel,
                                   .close_other_files = true,
                                   .new_session = true,
                                   .outlives_parent = true}) != 0)
        _exit(EXIT_SUCCESS);
    struct pollfd parent_end = {(int)syscall(SYS_pidfd_open, parent, 0), POLLIN, 0};
    while (getppid() == parent)
        poll(&parent_end, 1, 1);
    close(parent_end.fd);
}

bool orphan_fork(const char *name, const ActiveLaunch *active, int channel)
{
    struct sigaction on_child; /* child_fork may change it, and the program is to inherit it */
    sigaction(SIGCHLD, NULL, &on_child);
    pid_t child = child_fork(&(ChildOptions){.new_group = true, .keeps_signals = true});
    if (child == 0) {
        prctl(PR_SET_NAME, name);
        processes_join(active->outer_id);
        leave_child(channel);
        return true;
    }
    child_wait(child);
    sigaction(SIGCHLD, &on_child, NULL);
    return false;
}
