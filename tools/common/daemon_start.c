/* Starts a daemon that holds on to nothing of ours: no terminal, pipe, folder or signal mask. */
#include "tools/common/daemon_start.h"

#include "base/child.h"
#include "protocol/location.h"
#include "settings/settings.h"
#include "tools/common/alloc.h"
#include "tools/common/path.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define DAEMON_NAME "spvcached"

enum { LOG_SIZE = 4096 };

char *daemon_start_find_program(void)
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

bool daemon_start_begin(DaemonStart *start, int idle_seconds, Attempt *failure)
{
    char seconds[16];
    snprintf(seconds, sizeof seconds, "%d", idle_seconds);
    char *program = daemon_start_find_program();
    char *arguments[] = {program, "--exit-when-idle", seconds, NULL};
    Settings settings;
    settings_load(&settings, NULL);
    /* The user's choice replaces the usual time, but not a shorter one that the caller needs. */
    if (idle_seconds == PROTOCOL_ON_DEMAND_IDLE_SECONDS &&
        settings.values[SETTING_EXIT_WHEN_IDLE].number != SETTING_AUTO)
        arguments[1] = NULL;
    bool needs_folder = is_relative(program) || is_relative(settings.cache_dir) ||
                        is_relative(settings.socket_path) || is_relative(settings.file);
    const ChildOptions options = {.input = CHILD_NO_FILE,
                                  .output = CHILD_NO_FILE,
                                  .errors = open_log(),
                                  .close_other_files = true,
                                  .new_session = true,
                                  .folder = needs_folder ? NULL : "/"};
    *start = (DaemonStart){.pid = child_spawn(arguments, &options), .log = options.errors};
    bool started = start->pid > 0 || attempt_fail(failure, SPVCACHE_UNAVAILABLE, errno,
                                                  "cannot start the daemon %s", program);
    if (!started)
        daemon_start_release(start);
    free(program);
    return started;
}

bool daemon_start_has_ended(DaemonStart *start)
{
    if (start->pid != 0 && !start->ended && child_has_ended(start->pid, NULL)) {
        start->ended = true;
        start->status = child_exit_code(child_wait(start->pid));
    }
    return start->ended;
}

void daemon_start_explain(const DaemonStart *start, Attempt *failure)
{
    ChildText line = start->ended ? child_last_line(start->log) : (ChildText){""};
    if (line.text[0] != '\0')
        attempt_fail(failure, SPVCACHE_UNAVAILABLE, 0, "the daemon did not start: %s", line.text);
    else if (start->ended)
        attempt_fail(failure, SPVCACHE_UNAVAILABLE, 0, "the daemon ended with status %d",
                     start->status);
    else
        attempt_fail(failure, SPVCACHE_UNAVAILABLE, 0,
                     "the daemon was started but is not listening");
}

void daemon_start_release(DaemonStart *start)
{
    if (start->pid != 0 && start->log >= 0)
        close(start->log);
    *start = (DaemonStart){0};
}
