#include "tools/run/drainer.h"

#include "base/child.h"
#include "tools/spools/collect.h"

#include <poll.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

/* Others wait for its lock, so it must not starve as it would at the lowest priority. */
enum { NICENESS = 10, TICK_MS = 500 };

static _Noreturn void drain(const ActiveLaunch *active)
{
    prctl(PR_SET_NAME, "spvcache-record");
    SpoolCollector collector;
    if (!collector_open(&collector, &active->game, active->launch.id))
        _exit(EXIT_FAILURE);
    collector_teach(&collector);
    spool_prepare(collector.spool);
    setpriority(PRIO_PROCESS, 0, NICENESS);
    spools_collect_ended(active->launch.id);
    while (poll(&(struct pollfd){CHILD_CHANNEL_FD, POLLIN, 0}, 1, TICK_MS) <= 0)
        collector_drain(&collector);
    collector_close(&collector, true);
    spools_collect_ended(active->launch.id); /* before the watcher files their counts */
    _exit(EXIT_SUCCESS);
}

Drainer drainer_start(const ActiveLaunch *active)
{
    int ends[2];
    if (!active->has_spool || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return (Drainer){0};
    pid_t pid = child_fork(&(ChildOptions){.channel = ends[1], .close_other_files = true});
    if (pid == 0)
        drain(active);
    close(ends[1]);
    return (Drainer){pid, ends[0]};
}

void drainer_finish(const Drainer *drainer)
{
    if (drainer->pid <= 0)
        return;
    shutdown(drainer->channel, SHUT_WR);
    child_wait(drainer->pid);
}
