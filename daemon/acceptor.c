/* The listening socket on the event loop. */
#include "daemon/acceptor.h"

#include "daemon/log.h"

#include <errno.h>

enum {
    ACCEPTS_PER_TURN = 16, /* so that a flood of new clients does not keep out those who are in */
    RETRY_MS = 50,
    REBIND_AFTER_MS = 100, /* so that an `rm -r` can finish first */
};

/* False if it gave up for want of descriptors or memory. */
static bool accept_clients(Acceptor *acceptor, int most)
{
    for (int i = 0; i < most; i++) {
        int fd = accept4(acceptor->listener->fd, NULL, NULL, SOCK_CLOEXEC);
        if (fd >= 0) {
            acceptor->on_client(acceptor->owner, fd);
        } else if (errno != EINTR && errno != ECONNABORTED) {
            return errno == EAGAIN;
        }
    }
    return true;
}

static void on_retry_timer(uv_timer_t *timer);

static void on_readable(uv_poll_t *poll, int status, int events)
{
    (void)events;
    Acceptor *acceptor = poll->data;
    if (!accept_clients(acceptor, ACCEPTS_PER_TURN) || status < 0) {
        uv_poll_stop(poll);
        uv_timer_start(&acceptor->retry_timer, on_retry_timer, RETRY_MS, 0);
    }
}

static void on_retry_timer(uv_timer_t *timer)
{
    Acceptor *acceptor = timer->data;
    uv_poll_start(&acceptor->poll, UV_READABLE, on_readable);
}

static void on_socket_timer(uv_timer_t *timer)
{
    acceptor_check_socket(timer->data);
}

static void on_socket_changed(uv_fs_event_t *handle, const char *name, int events, int status)
{
    (void)name, (void)events, (void)status;
    Acceptor *acceptor = handle->data;
    uv_timer_start(&acceptor->socket_timer, on_socket_timer, REBIND_AFTER_MS, 0);
}

static void watch(Acceptor *acceptor)
{
    uv_poll_start(&acceptor->poll, UV_READABLE, on_readable);
    uv_fs_event_stop(&acceptor->socket_file);
    if (acceptor->listener->path) {
        uv_fs_event_start(&acceptor->socket_file, on_socket_changed, acceptor->listener->path, 0);
    }
}

bool acceptor_start(Acceptor *acceptor, uv_loop_t *loop)
{
    if (uv_poll_init(loop, &acceptor->poll, acceptor->listener->fd) != 0) {
        log_message("cannot watch the socket");
        return false;
    }
    uv_timer_init(loop, &acceptor->retry_timer);
    uv_timer_init(loop, &acceptor->socket_timer);
    uv_fs_event_init(loop, &acceptor->socket_file);
    acceptor->poll.data = acceptor->retry_timer.data = acceptor;
    acceptor->socket_timer.data = acceptor->socket_file.data = acceptor;
    watch(acceptor);
    return true;
}

void acceptor_check_socket(Acceptor *acceptor)
{
    if (!listener_lost_its_name(acceptor->listener)) {
        return;
    }
    accept_clients(acceptor, INT_MAX);
    uv_poll_stop(&acceptor->poll);
    if (listener_renew(acceptor->listener, acceptor->config)) {
        watch(acceptor);
    } else {
        acceptor->on_socket_lost(acceptor->owner);
    }
}

void acceptor_close(Acceptor *acceptor)
{
    /* Clients queued on systemd's socket start the next daemon. Those on ours have only us. */
    if (acceptor->listener->path) {
        listener_unlink(acceptor->listener);
        accept_clients(acceptor, INT_MAX);
    }
    uv_poll_stop(&acceptor->poll);
    uv_timer_stop(&acceptor->retry_timer);
}
