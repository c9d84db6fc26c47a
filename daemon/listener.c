/* Makes or adopts the listening socket. */
#include "daemon/listener.h"

#include "daemon/log.h"
#include "protocol/location.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

static int fail(const char *action, const char *path)
{
    if (errno == ENAMETOOLONG) {
        log_message(PROTOCOL_LONG_PATH_RULE ": %s", path);
    } else {
        log_message("cannot %s %s: %s", action, path, strerror(errno));
    }
    return EXIT_FAILURE;
}

static int already_running(const char *path)
{
    log_message("another daemon already serves %s", path);
    return PROTOCOL_EXIT_ALREADY_RUNNING;
}

static int new_socket(void)
{
    return socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
}

/* A failure here shows, with its cause, when the lock file is opened. */
static void make_parents(char *path, mode_t mode)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, mode);
        *slash = '/';
    }
}

/* The file stays for good: removing it would let two daemons each lock a file of that name. */
static int take_lock(Listener *listener, const Config *config)
{
    char path[sizeof config->socket_path + sizeof ".lock"];
    snprintf(path, sizeof path, "%s.lock", config->socket_path);
    make_parents(path, config->system ? 0755 : 0700);
    listener->lock_fd = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (listener->lock_fd < 0) {
        return fail("open", path);
    }
    if (flock(listener->lock_fd, LOCK_EX | LOCK_NB) != 0) {
        return errno == EWOULDBLOCK ? already_running(config->socket_path) : fail("lock", path);
    }
    return 0;
}

/* systemd listens without taking the lock, so holding it does not prove a socket stale. */
static int remove_stale_socket(const char *path)
{
    struct stat file;
    if (lstat(path, &file) != 0) {
        return 0;
    }
    if (!S_ISSOCK(file.st_mode)) {
        log_message("%s exists and is not a socket", path);
        return EXIT_FAILURE;
    }
    int probe = new_socket();
    if (probe < 0) {
        return fail("examine", path);
    }
    int error = protocol_connect(probe, path) == 0 ? 0 : errno;
    close(probe);
    if (error == 0 || error == EAGAIN) {
        return already_running(path);
    }
    errno = error;
    return error == ECONNREFUSED && unlink(path) == 0 ? 0 : fail("take over", path);
}

static int bind_and_listen(Listener *listener, const Config *config)
{
    const char *path = config->socket_path;
    umask(config->system ? 0111 : 0177);
    listener->fd = new_socket();
    if (listener->fd < 0 || protocol_bind(listener->fd, path) != 0) {
        return fail("create", path);
    }
    listener->path = path;
    bool listening = lstat(path, &listener->file) == 0 && listen(listener->fd, SOMAXCONN) == 0;
    return listening ? 0 : fail("listen on", path);
}

static int create(Listener *listener, const Config *config)
{
    mode_t mask = umask(0);
    int status = take_lock(listener, config);
    status = status ? status : remove_stale_socket(config->socket_path);
    status = status ? status : bind_and_listen(listener, config);
    umask(mask);
    return status;
}

int listener_open(Listener *listener, const Config *config)
{
    *listener = (Listener){.fd = -1, .lock_fd = -1};
    int passed = sd_listen_fds(true);
    if (passed <= 0) {
        return create(listener, config);
    }
    if (passed > 1 || sd_is_socket_unix(SD_LISTEN_FDS_START, SOCK_STREAM, true, NULL, 0) <= 0) {
        log_message("socket activation must pass exactly one listening Unix stream socket");
        return EXIT_FAILURE;
    }
    listener->fd = SD_LISTEN_FDS_START;
    return 0;
}

void listener_unlink(Listener *listener)
{
    /* Unless somebody, such as systemd, has put another socket there since. */
    struct stat file;
    if (listener->path && lstat(listener->path, &file) == 0 &&
        file.st_dev == listener->file.st_dev && file.st_ino == listener->file.st_ino) {
        unlink(listener->path);
    }
    listener->path = NULL;
}

void listener_close(Listener *listener)
{
    listener_unlink(listener);
    if (listener->fd >= 0) {
        close(listener->fd);
    }
    if (listener->lock_fd >= 0) {
        close(listener->lock_fd);
    }
    listener->fd = listener->lock_fd = -1;
}
