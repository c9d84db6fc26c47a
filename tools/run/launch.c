/* Starts a daemon that holds on to nothing of ours: no terminal, pipe, folder or signal mask. */
#include "tools/run/launch.h"

#include "base/alloc.h"
#include "base/path.h"
#include "protocol/location.h"
#include "settings/settings.h"

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define DAEMON_NAME "spvcached"

enum { LOG_SIZE = 4096 };

char *launch_find_program(void)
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
        return -1;
    }
    return fd;
}

static bool is_relative(const char *path)
{
    return path[0] != '/' && path[0] != '\0';
}

static void plan_files(posix_spawn_file_actions_t *actions, const Settings *settings,
                       const char *program, int log)
{
    posix_spawn_file_actions_init(actions);
    if (log >= 0)
        posix_spawn_file_actions_adddup2(actions, log, STDERR_FILENO);
    for (int fd = STDIN_FILENO; fd <= (log >= 0 ? STDOUT_FILENO : STDERR_FILENO); fd++)
        posix_spawn_file_actions_addopen(actions, fd, "/dev/null", O_RDWR, 0);
    posix_spawn_file_actions_addclosefrom_np(actions, STDERR_FILENO + 1);
    if (!is_relative(program) && !is_relative(settings->cache_dir) &&
        !is_relative(settings->socket_path) && !is_relative(settings->file))
        posix_spawn_file_actions_addchdir_np(actions, "/");
}

static void plan_session(posix_spawnattr_t *attributes)
{
    sigset_t signals;
    posix_spawnattr_init(attributes);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(attributes, &signals);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(attributes, &signals);
    posix_spawnattr_setflags(attributes,
                             POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
}

bool launch_start(Launch *launch, int idle_seconds, Attempt *failure)
{
    char seconds[16];
    snprintf(seconds, sizeof seconds, "%d", idle_seconds);
    char *program = launch_find_program();
    char *arguments[] = {program, "--exit-when-idle", seconds, NULL};
    Settings settings;
    settings_load(&settings, NULL);
    /* The user's choice replaces the usual time, but not a shorter one that the caller needs. */
    if (idle_seconds == PROTOCOL_ON_DEMAND_IDLE_SECONDS &&
        settings.values[SETTING_EXIT_WHEN_IDLE].number != SETTING_AUTO)
        arguments[1] = NULL;
    int log = open_log();
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    plan_files(&actions, &settings, program, log);
    plan_session(&attributes);

    pid_t pid = 0;
    signal(SIGCHLD, SIG_DFL); /* if our parent ignored it, the exit status would be lost */
    int error = posix_spawnp(&pid, program, &actions, &attributes, arguments, environ);
    if (error == 0)
        *launch = (Launch){.pid = pid, .log = log};
    else if (log >= 0)
        close(log);
    if (error != 0)
        attempt_fail(failure, SPVCACHE_UNAVAILABLE, error, "cannot start the daemon %s", program);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    free(program);
    return error == 0;
}

bool launch_has_ended(Launch *launch)
{
    int raw = 0;
    if (launch->pid != 0 && !launch->ended && waitpid(launch->pid, &raw, WNOHANG) > 0) {
        launch->ended = true;
        launch->status = WIFEXITED(raw) ? WEXITSTATUS(raw) : 128 + WTERMSIG(raw);
    }
    return launch->ended;
}

void launch_explain(const Launch *launch, Attempt *failure)
{
    char log[LOG_SIZE + 1] = "";
    size_t end = launch->pid != 0 && pread(launch->log, log, LOG_SIZE, 0) > 0 ? strlen(log) : 0;
    while (end > 0 && log[end - 1] == '\n')
        log[--end] = '\0';
    const char *newline = strrchr(log, '\n');
    if (launch->ended && end > 0)
        attempt_fail(failure, SPVCACHE_UNAVAILABLE, 0, "the daemon did not start: %s",
                     newline ? newline + 1 : log);
    else if (launch->ended)
        attempt_fail(failure, SPVCACHE_UNAVAILABLE, 0, "the daemon ended with status %d",
                     launch->status);
    else
        attempt_fail(failure, SPVCACHE_UNAVAILABLE, 0,
                     "the daemon was started but is not listening");
}

void launch_release(Launch *launch)
{
    if (launch->pid != 0 && launch->log >= 0)
        close(launch->log);
    *launch = (Launch){0};
}
