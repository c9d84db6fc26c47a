#include "tools/precompile/session.h"

#include "base/file.h"
#include "protocol/location.h"
#include "tools/common/alloc.h"
#include "tools/common/daemon.h"
#include "tools/common/text.h"
#include "tools/precompile/readiness.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define DAEMON_CHECK_SECONDS 1.0
#define DAEMON_RETRY_SECONDS 60.0
/* Any other run ends its children within this time of a launch, unless it was told not to. */
#define LAUNCH_WAIT_SECONDS 4.0

enum {
    WAIT_MS = 100,
    TIMER_IDLE_SECONDS = 10, /* a run every half hour should not keep a daemon in memory */
};

static volatile sig_atomic_t interruption;

static void note_signal(int number)
{
    interruption = number;
}

bool session_is_interrupted(void)
{
    return interruption != 0;
}

static void catch_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction action;
        if (sigaction(numbers[i], NULL, &action) != 0 || action.sa_handler == SIG_IGN)
            continue;
        action = (struct sigaction){.sa_handler = note_signal, .sa_flags = SA_RESTART};
        action.sa_flags |= numbers[i] == SIGINT ? (int)SA_RESETHAND : 0;
        sigaction(numbers[i], &action, NULL);
    }
}

/* For a launch, spvcache-watch keeps the daemon, and knows how long that may outlast the game. */
static void keep_daemon(Session *session)
{
    if (progress_clock() < session->next_daemon_check)
        return;
    Attempt failure;
    bool answers = readiness_ask_daemon(session->client, &session->code);
    if (!answers && !session->settings->launch) {
        int idle_seconds = session->settings->pause == PAUSE_UNLESS_IDLE
                               ? TIMER_IDLE_SECONDS
                               : PROTOCOL_ON_DEMAND_IDLE_SECONDS;
        answers = daemon_ensure_idling(session->client, idle_seconds, &failure) ||
                  text_complain("warning: %s; shaders stay as they are", failure.reason);
        if (answers)
            readiness_ask_daemon(session->client, &session->code);
    }
    session->next_daemon_check =
        progress_clock() + (answers ? DAEMON_CHECK_SECONDS : DAEMON_RETRY_SECONDS);
}

Session session_begin(const PrecompileSettings *settings)
{
    catch_signals();
    Session session = {
        .settings = settings,
        .reporter = {.settings = settings},
        .machine = {.policy = settings->pause},
        .client = daemon_open_client(DAEMON_BRIEF_MS),
    };
    keep_daemon(&session);
    return session;
}

void session_end(Session *session)
{
    spvcache_close(session->client);
    if (interruption != 0) {
        text_flush_output();
        signal(interruption, SIG_DFL);
        raise(interruption);
    }
}

bool session_must_stop(Session *session)
{
    if (interruption != 0 || machine_pause_cause(&session->machine) != PAUSE_NONE)
        return true;
    keep_daemon(session);
    return false;
}

bool session_await_turn(Session *session)
{
    for (PauseCause told = PAUSE_NONE; session_must_stop(session) && interruption == 0;) {
        if (session->machine.cause != told)
            precompile_report_pause(&session->reporter, &session->machine);
        told = session->machine.cause;
        poll(NULL, 0, 5 * WAIT_MS);
    }
    return interruption == 0;
}

int session_lock(Session *session, const Target *target, const Part *part)
{
    char *path = alloc_format("%s.lock", part->result_path);
    if (!target->recording)
        file_make_parents(path, S_IRWXU);
    int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    free(path);
    double deadline = progress_clock() + LAUNCH_WAIT_SECONDS;
    for (bool told = false; fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) != 0; told = true) {
        if (errno != EWOULDBLOCK || interruption != 0 ||
            (session->settings->launch && progress_clock() > deadline)) {
            close(fd);
            return -1;
        }
        if (!told)
            precompile_report_other_run(&session->reporter, target);
        poll(NULL, 0, WAIT_MS);
    }
    return fd;
}
