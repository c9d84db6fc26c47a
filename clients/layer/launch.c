#include "clients/layer/launch.h"

#include "clients/lib/attempt.h"
#include "clients/lib/tally.h"
#include "protocol/location.h"
#include "recording/spool.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    ANSWER_MS = 4000
}; /* it takes a few milliseconds unless somebody has stopped the launcher */

static bool receive(int fd, LaunchFiles *files)
{
    Attempt attempt = attempt_begin(ANSWER_MS);
    while (poll(&(struct pollfd){fd, POLLIN, 0}, 1, attempt_remaining_ms(&attempt)) < 0 &&
           errno == EINTR)
        continue;
    return recv(fd, files, sizeof *files, 0) == sizeof *files;
}

static bool ask_launcher(const char *path, LaunchFiles *files)
{
    int fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd < 0)
        return false;
    bool is_answered = protocol_connect(fd, path) == 0 && receive(fd, files);
    close(fd);
    files->tally[PATH_MAX - 1] = files->spool[PATH_MAX - 1] = '\0';
    return is_answered;
}

static void copy_variable(char path[PATH_MAX], const char *name)
{
    const char *value = secure_getenv(name);
    snprintf(path, PATH_MAX, "%s", value ? value : "");
}

void launch_find_files(LaunchFiles *files)
{
    const char *games = secure_getenv(LAUNCH_GAMES_VARIABLE);
    if (games && ask_launcher(games, files))
        return;
    files->is_disabled = false;
    copy_variable(files->tally, TALLY_VARIABLE);
    copy_variable(files->spool, SPOOL_VARIABLE);
}
