/*
 * The watcher holds a connection open, so that the daemon is never idle, and starts another daemon
 * when that connection closes. It is an orphan in a session of its own, so neither it nor the
 * daemon gets the game's signals or counts among the game's processes.
 */
#include "tools/run/watcher.h"

#include "base/child.h"
#include "clients/lib/client.h"
#include "clients/lib/control.h"
#include "protocol/location.h"
#include "settings/settings.h"
#include "tools/common/alloc.h"
#include "tools/common/daemon.h"
#include "tools/common/variables.h"
#include "tools/launches/processes.h"
#include "tools/run/drainer.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    PROBE_MS = 1000,  /* what a frozen daemon costs the launch */
    LAUNCH_MS = 4000, /* and one that is slow to start, at most */
    FIRST_PAUSE_MS = 200,
    LONGEST_PAUSE_MS = 60000,
    BRIEF_IDLE_SECONDS = 1,
};

typedef struct Watcher {
    ActiveLaunch *active;
    ProcessWatch processes;
    Drainer drainer;
    bool keeps_daemon;
    int idle_seconds;
    char *library_path; /* the launcher's LD_LIBRARY_PATH, or NULL */
} Watcher;

static bool daemon_needs(const char *variable)
{
    return strncmp(variable, "PATH=", strlen("PATH=")) == 0 || settings_depend_on(variable);
}

/* The rest is the game's: Steam's overlay, its runtime's libraries, the marks that it looks for. */
static void drop_variables(void)
{
    char **kept = environ;
    for (char **each = environ; *each; each++)
        if (daemon_needs(*each))
            *kept++ = *each;
    *kept = NULL;
}

/*
 * A launcher's subreaper, such as Steam's, adopts orphans in order to wait for them, and shows the
 * game as running until the last is gone. No descendant can escape it, only leave soon.
 */
static bool has_subreaper(void)
{
    pid_t adopter = getppid();
    return adopter > 1 && strcmp(processes_name(adopter).text, "systemd") != 0;
}

static bool start_daemon(const Watcher *watcher, SpvcacheClient *client, Attempt *attempt)
{
    unsetenv("LD_LIBRARY_PATH");
    if (daemon_ensure_idling(client, watcher->idle_seconds, attempt))
        return true;
    /* The daemon's own libraries may be on that path. */
    return attempt->status == SPVCACHE_UNAVAILABLE && watcher->library_path &&
           setenv("LD_LIBRARY_PATH", watcher->library_path, 1) == 0 &&
           daemon_ensure_idling(client, watcher->idle_seconds, attempt);
}

/* Returns a connection to hold, or NULL. `outcome` has an empty reason if all is well. */
static Connection *reach_daemon(const Watcher *watcher, Attempt *outcome)
{
    SpvcacheClient *client = daemon_open_client(PROBE_MS);
    *outcome = attempt_begin(PROBE_MS);
    if (control_stats(client, NULL, NULL, outcome) ||
        (outcome->status == SPVCACHE_UNAVAILABLE && start_daemon(watcher, client, outcome)))
        outcome->reason[0] = '\0';
    Attempt attempt = attempt_begin(PROBE_MS);
    Connection *connection = connection_open(client->socket_path, &attempt);
    spvcache_close(client);
    return connection;
}

/* Waits for a tick at most, and returns whether `fd` is readable. Exits if the launch has ended. */
static bool watch(Watcher *watcher, int fd, int timeout_ms)
{
    struct pollfd watched[] = {{fd, POLLIN, 0}, {watcher->processes.fd, POLLIN, 0}};
    poll(watched, 2, timeout_ms < PROCESSES_TICK_MS ? timeout_ms : PROCESSES_TICK_MS);
    if (!processes_update(&watcher->processes)) {
        drainer_finish(&watcher->drainer);
        active_launch_end(watcher->active);
        _exit(EXIT_SUCCESS);
    }
    active_launch_save(watcher->active);
    return watched[0].revents != 0;
}

static void watch_for_a_while(Watcher *watcher, int time_ms)
{
    for (Attempt pause = attempt_begin((uint32_t)time_ms); attempt_remaining_ms(&pause) > 0;)
        watch(watcher, -1, attempt_remaining_ms(&pause));
}

static _Noreturn void keep_daemon_up(Watcher *watcher)
{
    Attempt outcome = {0};
    Connection *connection = watcher->keeps_daemon ? reach_daemon(watcher, &outcome) : NULL;
    if (outcome.reason[0] != '\0')
        active_launch_warn(watcher->active, outcome.reason);
    send(CHILD_CHANNEL_FD, &outcome, sizeof outcome, MSG_NOSIGNAL);
    close(CHILD_CHANNEL_FD);
    while (!watcher->keeps_daemon)
        watch(watcher, -1, PROCESSES_TICK_MS);

    /* A daemon that keeps failing is tried ever more rarely. */
    for (int pause_ms = FIRST_PAUSE_MS;; pause_ms *= 2) {
        int64_t since_ms = attempt_clock_ms();
        while (connection && !watch(watcher, connection->fd, PROCESSES_TICK_MS))
            continue;
        connection_close(connection);
        if (attempt_clock_ms() - since_ms > LONGEST_PAUSE_MS)
            pause_ms = FIRST_PAUSE_MS;
        if (pause_ms > LONGEST_PAUSE_MS)
            pause_ms = LONGEST_PAUSE_MS;
        watch_for_a_while(watcher, pause_ms);
        while (waitpid(-1, NULL, WNOHANG) > 0)
            continue;
        connection = reach_daemon(watcher, &outcome);
    }
}

static _Noreturn void become_watcher(ActiveLaunch *active, bool keeps_daemon, pid_t launcher)
{
    if (active->launch.id != 0)
        processes_join(active->outer_id);
    pid_t parent = getpid();
    struct pollfd parent_end = {(int)syscall(SYS_pidfd_open, parent, 0), POLLIN, 0};
    if (child_fork(&(ChildOptions){.outlives_parent = true}) != 0)
        _exit(EXIT_SUCCESS);
    while (getppid() == parent)
        poll(&parent_end, 1, 1);
    close(parent_end.fd);

    prctl(PR_SET_NAME, "spvcache-watch");
    const char *library_path = variables_get("LD_LIBRARY_PATH", NULL);
    Watcher watcher = {
        .active = active,
        .processes = processes_watch(active->launch.id, launcher),
        .drainer = drainer_start(active),
        .keeps_daemon = keeps_daemon,
        .idle_seconds = has_subreaper() ? BRIEF_IDLE_SECONDS : PROTOCOL_ON_DEMAND_IDLE_SECONDS,
        .library_path = library_path ? alloc_format("%s", library_path) : NULL,
    };
    drop_variables();
    keep_daemon_up(&watcher);
}

static bool await_first_start(int channel, Attempt *failure)
{
    if (poll(&(struct pollfd){channel, POLLIN, 0}, 1, attempt_remaining_ms(failure)) <= 0)
        return attempt_time_out(failure);
    if (recv(channel, failure, sizeof *failure, MSG_WAITALL) != sizeof *failure)
        return attempt_fail(failure, SPVCACHE_FAILED, 0, "spvcache-watch did not start");
    return failure->reason[0] == '\0';
}

bool watcher_start(ActiveLaunch *active, bool keeps_daemon, Attempt *failure)
{
    *failure = attempt_begin(LAUNCH_MS);
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return attempt_fail(failure, SPVCACHE_FAILED, errno, "cannot make a socket");
    pid_t launcher = getpid();
    struct sigaction on_child; /* child_fork may change it, and the program is to inherit it */
    sigaction(SIGCHLD, NULL, &on_child);
    pid_t child = child_fork(&(ChildOptions){.input = CHILD_NO_FILE,
                                             .output = CHILD_NO_FILE,
                                             .errors = CHILD_NO_FILE,
                                             .channel = ends[1],
                                             .close_other_files = true,
                                             .new_session = true});
    if (child == 0)
        become_watcher(active, keeps_daemon, launcher);
    close(ends[1]);
    child_wait(child);
    sigaction(SIGCHLD, &on_child, NULL);
    bool answers = await_first_start(ends[0], failure);
    close(ends[0]);
    return answers;
}
