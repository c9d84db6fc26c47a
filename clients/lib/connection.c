/* Connects under a deadline, and checks who answered. */
#include "clients/lib/connection.h"

#include "protocol/location.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

/* Lets most modules go out in one call. The kernel may grant less. */
enum { SEND_BUFFER_SIZE = 1 << 20 };

enum { RECONNECT_MS = 1 };

typedef struct ShownPath {
    char text[128];
} ShownPath;

static int open_socket(void)
{
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    /* A host that has closed its standard streams may still print to them. */
    if (fd >= 0 && fd <= STDERR_FILENO) {
        int low = fd;
        fd = fcntl(low, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        close(low);
    }
    return fd;
}

/* A long path loses its start, so that a reason has room for the cause. */
static ShownPath shown(const char *path)
{
    ShownPath name;
    size_t length = strlen(path);
    bool fits = length < sizeof name.text;
    snprintf(name.text, sizeof name.text, "%s%s", fits ? "" : "...",
             fits ? path : path + length - (sizeof name.text - sizeof "..."));
    return name;
}

static bool connect_in_time(int fd, const char *path, Attempt *attempt)
{
    while (protocol_connect(fd, path) != 0) {
        int error = errno;
        if (error == ENOENT || error == ECONNREFUSED)
            return attempt_fail(attempt, SPVCACHE_UNAVAILABLE, 0, "no daemon is running at %s",
                                shown(path).text);
        if (error == ENAMETOOLONG)
            return attempt_fail(attempt, SPVCACHE_FAILED, 0, PROTOCOL_LONG_PATH_RULE ": %s",
                                shown(path).text);
        if (error != EINTR && error != EAGAIN)
            return attempt_fail(attempt, SPVCACHE_FAILED, error, "cannot connect to %s",
                                shown(path).text);
        if (attempt_remaining_ms(attempt) == 0)
            return attempt_time_out(attempt);
        /* The backlog is full, and room in it cannot be polled for. */
        poll(NULL, 0, RECONNECT_MS);
    }
    return true;
}

/* True if nobody but root could have put a socket at this path. */
static bool only_root_can_bind(const char *socket_path)
{
    char path[PATH_MAX];
    if (socket_path[0] != '/' || !memccpy(path, socket_path, '\0', sizeof path))
        return false;
    for (bool holds_socket = true; path[0] != '\0'; holds_socket = false) {
        *strrchr(path, '/') = '\0';
        const char *folder = path[0] != '\0' ? path : "/";
        /* The plain calls fail in a 32-bit program on a file system with large inode numbers. */
        struct stat64 name;
        struct stat64 target;
        if (lstat64(folder, &name) != 0 || stat64(folder, &target) != 0)
            return false;
        /* In a sticky folder others can add names, but not replace root's. */
        bool shared = target.st_mode & (S_IWGRP | S_IWOTH);
        bool exposed = shared && (holds_socket || !(target.st_mode & S_ISVTX));
        if (name.st_uid != 0 || target.st_uid != 0 || exposed)
            return false;
    }
    return true;
}

/* What the peer sends will run on the GPU, so it must be this user or stand for the system. */
static bool check_peer(int fd, const char *path, Attempt *attempt)
{
    struct ucred peer;
    socklen_t size = sizeof peer;
    ShownPath name = shown(path);
    if (getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0)
        return attempt_fail(attempt, SPVCACHE_FAILED, errno, "cannot tell who listens at %s",
                            name.text);
    if (peer.uid == geteuid() || peer.uid == 0 || only_root_can_bind(path))
        return true;
    return attempt_fail(attempt, SPVCACHE_FAILED, 0, "the socket %s belongs to another user (%u)",
                        name.text, (unsigned)peer.uid);
}

static uint64_t inode_of(int fd)
{
    struct stat64 status;
    return fstat64(fd, &status) == 0 && S_ISSOCK(status.st_mode) ? status.st_ino : 0;
}

Connection *connection_open(const char *path, Attempt *attempt)
{
    Connection *connection = malloc(sizeof *connection);
    int fd = connection ? open_socket() : -1;
    if (fd < 0) {
        attempt_fail(attempt, SPVCACHE_FAILED, errno, "cannot make a socket");
        free(connection);
        return NULL;
    }
    connection->fd = fd;
    connection->owner = getpid();
    connection->inode = inode_of(fd);
    /* Without its inode, the socket could not be told from a file of the host's later. */
    bool known = connection->inode != 0 ||
                 attempt_fail(attempt, SPVCACHE_FAILED, errno, "cannot examine a new socket");
    if (!known || !connect_in_time(fd, path, attempt) || !check_peer(fd, path, attempt)) {
        close(fd);
        free(connection);
        return NULL;
    }
    setsockopt(fd, SOL_SOCKET, SO_SNDBUF, &(int){SEND_BUFFER_SIZE}, sizeof(int));
    return connection;
}

/* A host may close all descriptors, and give the number to a file of its own. */
static bool is_still_open(const Connection *connection)
{
    return inode_of(connection->fd) == connection->inode;
}

void connection_close(Connection *connection)
{
    if (connection && is_still_open(connection))
        close(connection->fd);
    free(connection);
}

Connection *connection_if_ours(Connection *connection)
{
    if (connection && connection->owner == getpid() && is_still_open(connection))
        return connection;
    connection_close(connection);
    return NULL;
}
