/*
 * The watcher holds a connection open, so that the daemon is never idle, and starts another daemon
 * when that connection closes. It also files the launch's counts.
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
#include "tools/run/orphan.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define NAME "spvcache-watch"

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

/*
 * Returns a connection to hold, or -1. `outcome` has an empty reason if all is well. Only a watcher
 * starts a daemon, and the launcher gives NULL.
 */
static int reach_daemon(const Watcher *watcher, Attempt *outcome)
{
    SpvcacheClient *client = daemon_open_client(PROBE_MS);
    *outcome = attempt_begin(PROBE_MS);
    if (control_stats(client, NULL, NULL, outcome) ||
        (watcher && outcome->status == SPVCACHE_UNAVAILABLE &&
         start_daemon(watcher, client, outcome)))
        outcome->reason[0] = '\0';
    Attempt attempt = attempt_begin(PROBE_MS);
    Connection *connection = connection_open(client->socket_path, &attempt);
    int fd = connection ? fcntl(connection->fd, F_DUPFD_CLOEXEC, 0) : -1;
    connection_close(connection);
    spvcache_close(client);
    return fd;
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

static _Noreturn void keep_daemon_up(Watcher *watcher, int connection)
{
    /* A daemon that keeps failing is tried ever more rarely. */
    for (int pause_ms = FIRST_PAUSE_MS;; pause_ms *= 2) {
        int64_t since_ms = attempt_clock_ms();
        while (connection >= 0 && !watch(watcher, connection, PROCESSES_TICK_MS))
            continue;
        close(connection);
        if (attempt_clock_ms() - since_ms > LONGEST_PAUSE_MS)
            pause_ms = FIRST_PAUSE_MS;
        if (pause_ms > LONGEST_PAUSE_MS)
            pause_ms = LONGEST_PAUSE_MS;
        watch_for_a_while(watcher, pause_ms);
        while (waitpid(-1, NULL, WNOHANG) > 0)
            continue;
        connection = reach_daemon(watcher, &(Attempt){0});
    }
}

/* What the launcher leaves to the watcher, and what their channel is for that. */
typedef enum Duty {
    DUTY_NO_DAEMON,
    DUTY_HOLD,  /* the channel is a connection to the daemon */
    DUTY_START, /* the launcher waits on it for the outcome */
} Duty;

static _Noreturn void become_watcher(ActiveLaunch *active, pid_t program, Duty duty,
                                     Attempt outcome)
{
    const char *library_path = variables_get("LD_LIBRARY_PATH", NULL);
    Watcher watcher = {
        .active = active,
        .processes = processes_watch(active->launch.id, program),
        .drainer = drainer_start(active),
        .idle_seconds = has_subreaper() ? BRIEF_IDLE_SECONDS : PROTOCOL_ON_DEMAND_IDLE_SECONDS,
        .library_path = library_path ? alloc_format("%s", library_path) : NULL,
    };
    drop_variables();
    int connection = duty == DUTY_START ? reach_daemon(&watcher, &outcome) : CHILD_CHANNEL_FD;
    if (outcome.reason[0] != '\0')
        active_launch_warn(active, outcome.reason);
    if (duty == DUTY_START) {
        send(CHILD_CHANNEL_FD, &outcome, sizeof outcome, MSG_NOSIGNAL);
        close(CHILD_CHANNEL_FD);
    }
    if (duty != DUTY_NO_DAEMON)
        keep_daemon_up(&watcher, connection);
    for (;;)
        watch(&watcher, -1, PROCESSES_TICK_MS);
}

static bool await_first_start(int channel, Attempt *failure)
{
    if (poll(&(struct pollfd){channel, POLLIN, 0}, 1, attempt_remaining_ms(failure)) <= 0)
        return attempt_time_out(failure);
    if (recv(channel, failure, sizeof *failure, MSG_WAITALL) != sizeof *failure)
        return attempt_fail(failure, SPVCACHE_FAILED, 0, NAME " did not start");
    return failure->reason[0] == '\0';
}

static bool start_with_daemon(ActiveLaunch *active, pid_t program, Attempt *failure)
{
    *failure = attempt_begin(LAUNCH_MS);
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return attempt_fail(failure, SPVCACHE_FAILED, errno, "cannot make a socket");
    if (orphan_fork(NAME, active, ends[1]))
        become_watcher(active, program, DUTY_START, *failure);
    close(ends[1]);
    bool answers = await_first_start(ends[0], failure);
    close(ends[0]);
    return answers;
}

/* Where a daemon is running, the program need not wait for the watcher. */
bool watcher_start(ActiveLaunch *active, pid_t program, bool keeps_daemon, Attempt *failure)
{
    *failure = (Attempt){0};
    int connection = keeps_daemon ? reach_daemon(NULL, failure) : CHILD_NO_FILE;
    bool is_absent = failure->reason[0] != '\0' && failure->status == SPVCACHE_UNAVAILABLE;
    if (!is_absent && orphan_fork(NAME, active, connection))
        become_watcher(active, program, keeps_daemon ? DUTY_HOLD : DUTY_NO_DAEMON, *failure);
    if (connection >= 0)
        close(connection);
    return is_absent ? start_with_daemon(active, program, failure) : failure->reason[0] == '\0';
}
