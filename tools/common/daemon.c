/* Finds the daemon, or starts one by the procedure in protocol/location.h. */
#include "tools/common/daemon.h"

#include "base/child.h"
#include "clients/lib/client.h"
#include "clients/lib/control.h"
#include "passes/optimize.h"
#include "protocol/counts.h"
#include "protocol/location.h"
#include "tools/common/alloc.h"
#include "tools/common/path.h"
#include "tools/common/text.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define DAEMON_NAME "spvcached"

enum { START_TIMEOUT_MS = 10000, RECONNECT_MS = 2, RESTART_MS = 250, LOG_SIZE = 4096 };

static void warn_of_mistake(void *context, const SettingsProblem *problem)
{
    (void)context;
    text_complain("warning: %s", problem->text);
}

static uint32_t choose_timeout(uint32_t usual_ms)
{
    static atomic_flag has_warned = ATOMIC_FLAG_INIT;
    bool is_first = !atomic_flag_test_and_set(&has_warned);
    Settings settings;
    settings_load(&settings, &(SettingsRequest){.report = is_first ? warn_of_mistake : NULL});
    uint32_t chosen_ms = client_timeout(&settings, usual_ms);
    /* A short time in the file is meant for games, and would make every warm-up fail. */
    bool is_from_file = settings.values[SETTING_TIMEOUT].origin == SETTING_FROM_FILE;
    return is_from_file && chosen_ms < usual_ms ? usual_ms : chosen_ms;
}

SpvcacheClient *daemon_open_client(uint32_t timeout_ms)
{
    const SpvcacheConfig config = {
        .struct_size = sizeof config,
        .application = "spvcache",
        .timeout_ms = choose_timeout(timeout_ms),
    };
    return alloc_checked(spvcache_open(&config));
}

Attempt daemon_attempt(uint32_t timeout_ms)
{
    return attempt_begin(choose_timeout(timeout_ms));
}

/* The second question finds out a daemon that answered the first on its way out. */
static bool answers(SpvcacheClient *client, bool *has_our_optimizer, Attempt *attempt)
{
    *attempt = daemon_attempt(DAEMON_BRIEF_MS);
    ControlReply reply;
    if (!control_stats(client, NULL, NULL, attempt) ||
        !control_fetch_stats(client, PROTOCOL_STATS, &reply, attempt))
        return false;
    char ours[sizeof "0123456789abcdef"];
    snprintf(ours, sizeof ours, "%016" PRIx64, optimizer_version());
    ProtocolStat theirs = counts_find((ProtocolBytes){reply.body, reply.size}, "optimizer_version");
    *has_our_optimizer = protocol_is_text(theirs.text, ours);
    free(reply.body);
    return true;
}

char *daemon_find_program(void)
{
    /* Unlike realpath(), this still gives the folder once an upgrade has replaced our file. */
    char self[PATH_MAX] = "";
    bool known = readlink("/proc/self/exe", self, sizeof self - 1) > 0;
    char *beside = known ? path_sibling(self, DAEMON_NAME) : NULL;
    if (beside && access(beside, X_OK) == 0)
        return beside;
    free(beside);
    return alloc_format(DAEMON_NAME);
}

/* Unlike a pipe this needs no reader once we are gone, and unlike a file it cannot grow. */
static int open_log(void)
{
    int fd = memfd_create(DAEMON_NAME "-log", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (fd >= 0 && (ftruncate(fd, LOG_SIZE) != 0 || fcntl(fd, F_ADD_SEALS, F_SEAL_GROW) != 0)) {
        close(fd);
        return CHILD_NO_FILE;
    }
    return fd >= 0 ? fd : CHILD_NO_FILE;
}

static bool is_relative(const char *path)
{
    return path[0] != '/' && path[0] != '\0';
}

/* The daemon holds on to nothing of ours: no terminal, pipe, folder or signal mask. */
static pid_t spawn(int idle_seconds, int log, Attempt *failure)
{
    char seconds[16];
    snprintf(seconds, sizeof seconds, "%d", idle_seconds);
    char *program = daemon_find_program();
    char *arguments[] = {program, "--exit-when-idle", seconds, NULL};
    Settings settings;
    settings_load(&settings, NULL);
    /* The user's choice replaces the usual time, but not a shorter one that the caller needs. */
    if (idle_seconds == PROTOCOL_ON_DEMAND_IDLE_SECONDS &&
        settings.values[SETTING_EXIT_WHEN_IDLE].number != SETTING_AUTO)
        arguments[1] = NULL;
    bool needs_folder = is_relative(program) || is_relative(settings.cache_dir) ||
                        is_relative(settings.socket_path) || is_relative(settings.file);
    pid_t pid = child_spawn(arguments, &(ChildOptions){.input = CHILD_NO_FILE,
                                                       .output = CHILD_NO_FILE,
                                                       .errors = log,
                                                       .close_other_files = true,
                                                       .new_session = true,
                                                       .folder = needs_folder ? NULL : "/"});
    if (pid < 0)
        attempt_fail(failure, SPVCACHE_UNAVAILABLE, errno, "cannot start the daemon %s", program);
    free(program);
    return pid;
}

/* Waits for a daemon that has ended. True if it gave way to another, or was stopped. */
static bool gave_way(pid_t pid, int log, Attempt *failure)
{
    int status = child_exit_code(child_wait(pid));
    ChildText line = child_last_line(log);
    attempt_fail(failure, SPVCACHE_UNAVAILABLE, 0, "the daemon did not start: %s", line.text);
    if (line.text[0] == '\0')
        attempt_fail(failure, SPVCACHE_UNAVAILABLE, 0, "the daemon ended with status %d", status);
    return status == PROTOCOL_EXIT_ALREADY_RUNNING || status == 0;
}

/* The daemon that ours gives way to may be on its way out, so ours is started again and again. */
static bool ensure(SpvcacheClient *client, int idle_seconds, bool *has_our_optimizer,
                   Attempt *failure)
{
    int64_t deadline_ms = attempt_clock_ms() + START_TIMEOUT_MS;
    int64_t next_start_ms = 0;
    pid_t pid = 0; /* while ours runs */
    int log = CHILD_NO_FILE;
    bool found = false;
    while (!(found = answers(client, has_our_optimizer, failure)) &&
           failure->status == SPVCACHE_UNAVAILABLE) {
        int64_t now_ms = attempt_clock_ms();
        if (pid > 0 && child_has_ended(pid, NULL)) {
            /* With no time for another start, its own last words are the best explanation. */
            if (!gave_way(pid, log, failure) || next_start_ms + RESTART_MS >= deadline_ms)
                break;
            pid = 0;
        } else if (now_ms >= deadline_ms) {
            attempt_fail(failure, SPVCACHE_UNAVAILABLE, 0,
                         "the daemon was started but is not listening");
            break;
        } else if (pid == 0 && now_ms >= next_start_ms) {
            next_start_ms = now_ms + RESTART_MS;
            if (log >= 0)
                close(log);
            log = open_log();
            if ((pid = spawn(idle_seconds, log, failure)) < 0)
                break;
        }
        poll(NULL, 0, RECONNECT_MS);
    }
    if (log >= 0)
        close(log);
    return found;
}

bool daemon_ensure(SpvcacheClient *client, Attempt *attempt)
{
    bool has_our_optimizer = false;
    if (!ensure(client, PROTOCOL_ON_DEMAND_IDLE_SECONDS, &has_our_optimizer, attempt))
        return false;
    *attempt = daemon_attempt(DAEMON_PATIENT_MS);
    if (!has_our_optimizer)
        text_complain("warning: the daemon has another version of the optimizer, so its results "
                      "may differ from those of 'opt'; after an upgrade, use 'spvcache stop'");
    return true;
}

bool daemon_ensure_idling(SpvcacheClient *client, int idle_seconds, Attempt *failure)
{
    return ensure(client, idle_seconds, &(bool){false}, failure);
}

bool daemon_count_entries(SpvcacheClient *client, uint64_t *count, Attempt *attempt)
{
    ControlReply reply;
    bool answered = control_fetch_stats(client, PROTOCOL_STATS, &reply, attempt);
    *count = answered ? counts_find((ProtocolBytes){reply.body, reply.size}, "entries").number : 0;
    free(reply.body);
    return answered;
}

bool daemon_ask_to_stop(void)
{
    SpvcacheClient *client = daemon_open_client(DAEMON_PATIENT_MS);
    Attempt attempt = daemon_attempt(DAEMON_BRIEF_MS);
    /* Ask something quick first: a frozen daemon should not get the time that stopping needs. */
    bool stopped = control_stats(client, NULL, NULL, &attempt);
    if (stopped) {
        attempt = daemon_attempt(DAEMON_PATIENT_MS);
        stopped = control_order(client, PROTOCOL_STOP, &attempt);
    }
    spvcache_close(client);
    if (!stopped)
        text_complain("%s", attempt.reason);
    return stopped || attempt.status == SPVCACHE_UNAVAILABLE;
}

DaemonText daemon_text(ProtocolBytes bytes)
{
    DaemonText copy;
    snprintf(copy.text, sizeof copy.text, "%.*s", (int)bytes.size,
             bytes.size > 0 ? (const char *)bytes.data : "");
    return copy;
}
