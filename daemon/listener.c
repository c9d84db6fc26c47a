/* Makes or adopts the listening socket. */
#include "daemon/listener.h"

#include "base/file.h"
#include "daemon/log.h"
#include "protocol/location.h"
#include "protocol/protocol.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>
#include <uv.h>

enum {
    LONGEST_WAIT_MS = 3000,
    SHORT_WAIT_MS = 300, /* for a daemon that has lost its socket, and is about to notice */
    RETRY_MS = 2,
};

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

/* The file stays for good: removing it would let two daemons each lock a file of that name. */
static int open_lock(Listener *listener, const Config *config)
{
    char path[sizeof config->socket_path + sizeof ".lock"];
    snprintf(path, sizeof path, "%s.lock", config->socket_path);
    file_make_parents(path, config->system ? 0755 : 0700); /* a failure shows at the open */
    listener->lock_fd = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
    return listener->lock_fd < 0 ? fail("open", path) : 0;
}

static int64_t now_ms(void)
{
    return (int64_t)(uv_hrtime() / 1000000);
}

static int wait_left_ms(const Listener *listener)
{
    int64_t left = listener->wait_until_ms - now_ms();
    return left > 0 ? (int)left : 0;
}

bool listener_await_predecessor(const Listener *listener)
{
    bool waits =
        wait_left_ms(listener) > (listener->has_predecessor ? 0 : LONGEST_WAIT_MS - SHORT_WAIT_MS);
    if (waits) {
        uv_sleep(RETRY_MS);
    }
    return waits;
}

/* 0 if something answers there, EAGAIN if the socket is only open, or else why it is not. */
static int probe_socket(const Listener *listener, const char *path)
{
    int probe = new_socket();
    int error = probe >= 0 && protocol_connect(probe, path) == 0 ? 0 : errno;
    if (!error) {
        uint8_t frame[PROTOCOL_HEADER_SIZE];
        protocol_encode_header(frame, &(ProtocolHeader){.type = PROTOCOL_STATS, .id = 1});
        send(probe, frame, sizeof frame, MSG_NOSIGNAL);
        poll(&(struct pollfd){.fd = probe, .events = POLLIN}, 1, wait_left_ms(listener));
        error = recv(probe, frame, 1, 0) > 0 ? 0 : EAGAIN;
    }
    if (probe >= 0) {
        close(probe);
    }
    return error;
}

/* `error` is that of connecting to it. */
static int remove_stale_socket(Listener *listener, const char *path, int error)
{
    struct stat file;
    if (lstat(path, &file) != 0) {
        return 0;
    }
    if (!S_ISSOCK(file.st_mode)) {
        log_message("%s exists and is not a socket", path);
        return EXIT_FAILURE;
    }
    listener->has_predecessor = true;
    errno = error;
    return error == ECONNREFUSED && unlink(path) == 0 ? 0 : fail("take over", path);
}

/*
 * Only an answer proves a daemon alive. A killed one's lock and socket last until it has gone, and
 * so has a worker that it had just forked. And systemd listens without taking the lock.
 */
static int claim_path(Listener *listener, const char *path)
{
    int error;
    do {
        bool locked = flock(listener->lock_fd, LOCK_EX | LOCK_NB) == 0;
        if (!locked && errno != EWOULDBLOCK) {
            return fail("take the lock of", path);
        }
        error = probe_socket(listener, path);
        if (locked && error && error != EAGAIN) {
            return remove_stale_socket(listener, path, error);
        }
        listener->has_predecessor = true;
    } while (error && listener_await_predecessor(listener));
    return already_running(path);
}

static int bind_and_listen(Listener *listener, const Config *config)
{
    const char *path = config->socket_path;
    umask(config->system ? 0 : 0077); /* which does no harm to what the writer makes meanwhile */
    listener->fd = new_socket();
    if (listener->fd < 0 || protocol_bind(listener->fd, path) != 0) {
        return fail("create", path);
    }
    listener->path = path;
    bool listening = lstat(path, &listener->file) == 0 &&
                     chmod(path, config->system ? 0666 : 0600) == 0 &&
                     listen(listener->fd, SOMAXCONN) == 0;
    return listening ? 0 : fail("listen on", path);
}

static int create(Listener *listener, const Config *config)
{
    mode_t mask = umask(0);
    int status = open_lock(listener, config);
    status = status ? status : claim_path(listener, config->socket_path);
    status = status ? status : bind_and_listen(listener, config);
    umask(mask);
    return status;
}

int listener_open(Listener *listener, const Config *config)
{
    *listener = (Listener){.fd = -1, .lock_fd = -1, .wait_until_ms = now_ms() + LONGEST_WAIT_MS};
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

bool listener_lost_its_name(const Listener *listener)
{
    struct stat file;
    return listener->path &&
           (lstat(listener->path, &file) != 0 || file.st_dev != listener->file.st_dev ||
            file.st_ino != listener->file.st_ino);
}

bool listener_renew(Listener *listener, const Config *config)
{
    close(listener->lock_fd);
    Listener fresh = {.fd = -1, .lock_fd = -1}; /* with no time to wait: this runs on the loop */
    if (create(&fresh, config) != 0 || dup3(fresh.fd, listener->fd, O_CLOEXEC) < 0) {
        listener->lock_fd = -1;
        listener_close(&fresh);
        return false;
    }
    close(fresh.fd);
    fresh.fd = listener->fd;
    *listener = fresh;
    return true;
}

void listener_unlink(Listener *listener)
{
    /* Unless somebody, such as systemd, has put another socket there since. */
    if (listener->path && !listener_lost_its_name(listener)) {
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
