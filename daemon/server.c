/* The daemon from start to stop: accepting, housekeeping, and what systemd is told. */
#include "daemon/server.h"

#include "daemon/commands.h"
#include "daemon/log.h"
#include "daemon/requests.h"
#include "daemon/restart.h"
#include "passes/optimize.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <systemd/sd-daemon.h>

#define OWN_FILE "/proc/self/exe"

enum {
    ACCEPTS_PER_TURN = 16, /* so that a flood of new clients does not keep out those who are in */
    ACCEPT_RETRY_MS = 50,
    REBIND_AFTER_MS = 100, /* so that an `rm -r` can finish first */
    TRIM_AFTER_MS = 1000,
    STOP_GRACE_MS = 2000, /* for clients to read their last replies */
};

static Server *server_of(const void *handle)
{
    return ((const uv_handle_t *)handle)->loop->data;
}

/* False if it gave up for want of descriptors or memory. */
static bool accept_waiting_clients(Server *server, int most)
{
    for (int i = 0; i < most; i++) {
        int fd = accept4(server->listener.fd, NULL, NULL, SOCK_CLOEXEC);
        if (fd >= 0) {
            connection_accept(server, fd);
        } else if (errno != EINTR && errno != ECONNABORTED) {
            return errno == EAGAIN;
        }
    }
    return true;
}

static void resume_accepting(uv_timer_t *timer);

static void on_client(uv_poll_t *poll, int status, int events)
{
    (void)events;
    Server *server = server_of(poll);
    if (!accept_waiting_clients(server, ACCEPTS_PER_TURN) || status < 0) {
        uv_poll_stop(poll);
        uv_timer_start(&server->accept_timer, resume_accepting, ACCEPT_RETRY_MS, 0);
    }
}

static void resume_accepting(uv_timer_t *timer)
{
    uv_poll_start(&server_of(timer)->accepting, UV_READABLE, on_client);
}

static void check_socket(uv_timer_t *timer);

static void on_socket_changed(uv_fs_event_t *handle, const char *name, int events, int status)
{
    (void)name, (void)events, (void)status;
    uv_timer_start(&server_of(handle)->socket_timer, check_socket, REBIND_AFTER_MS, 0);
}

static void watch_socket(Server *server)
{
    uv_fs_event_stop(&server->socket_file);
    if (server->listener.path) {
        uv_fs_event_start(&server->socket_file, on_socket_changed, server->listener.path, 0);
    }
}

static void server_stop(Server *server);

/* A daemon that nobody can reach would only keep the cache from the next one. */
static void check_socket(uv_timer_t *timer)
{
    Server *server = server_of(timer);
    if (!listener_lost_its_name(&server->listener)) {
        return;
    }
    accept_waiting_clients(server, INT_MAX);
    uv_poll_stop(&server->accepting);
    if (listener_renew(&server->listener, server->config)) {
        uv_poll_start(&server->accepting, UV_READABLE, on_client);
        watch_socket(server);
    } else {
        server_stop(server);
    }
}

static void tidy_up(uv_timer_t *timer)
{
    Server *server = server_of(timer);
    check_socket(timer); /* the watch does not see a folder above the socket being moved */
    for (Connection *each = LIST_FIRST(&server->connections); each;
         each = LIST_NEXT(each, in_server)) {
        budget_trim(each);
    }
    for (int i = 0; i < SERVER_POOL_COUNT; i++) {
        pool_trim(&server->pools[i]);
    }
    malloc_trim(0);
}

void server_note_activity(Server *server)
{
    uv_timer_start(&server->trim_timer, tidy_up, TRIM_AFTER_MS, 0);
    totals_note_activity(server);
}

static void resume_background_work(void *owner)
{
    Server *server = owner;
    pool_resume(&server->pools[PROTOCOL_WARM_UP]);
}

/* Takes no more requests, finishes and commits those that were sent, and ends server_run. */
static void server_stop(Server *server)
{
    if (server->stopping) {
        return;
    }
    server->stopping = true;
    restart_cancel();
    sd_notify(false, "STOPPING=1");
    uv_timer_stop(&server->quiet_timer);
    uv_timer_stop(&server->accept_timer);
    uv_poll_stop(&server->accepting);
    /* Clients queued on systemd's socket start the next daemon. Those on ours have only us. */
    if (server->listener.path) {
        listener_unlink(&server->listener);
        accept_waiting_clients(server, INT_MAX);
    }
    for (Connection *each = LIST_FIRST(&server->connections); each;
         each = LIST_NEXT(each, in_server)) {
        connection_stop_input(each);
    }
    throttle_close(&server->throttle);
    resume_background_work(server);
}

static void close_handle(void *handle)
{
    uv_close(handle, NULL);
}

/* The signal handlers stay, so that another SIGTERM cannot cut the last steps short. */
static void shut_down(Server *server)
{
    for (int i = 0; i < SERVER_POOL_COUNT; i++) {
        pool_close(&server->pools[i]);
    }
    redo_close(server);
    close_handle(&server->accepting);
    close_handle(&server->before_sleep);
    close_handle(&server->lingering);
    close_handle(&server->own_file);
    close_handle(&server->socket_file);
    close_handle(&server->socket_timer);
    close_handle(&server->lines.keep_awake);
    close_handle(&server->accept_timer);
    close_handle(&server->trim_timer);
    close_handle(&server->watchdog_timer);
    close_handle(&server->quiet_timer);
    totals_close(server);
    store_close(server->store);
    listener_close(&server->listener);
    commands_confirm_stop(server);
    while (!LIST_EMPTY(&server->connections)) {
        connection_close(LIST_FIRST(&server->connections));
    }
}

/* Redoing old entries puts off no exit: the next start resumes it. */
static bool has_work(const Server *server)
{
    return server->jobs.count > (redo_has_own_job(&server->redo) ? 1 : 0) || server->chores > 0 ||
           (server->stopping && (server->redo.searching || server->totals.saving));
}

static bool all_drained(const Server *server)
{
    const Connection *each = LIST_FIRST(&server->connections);
    while (each && connection_is_drained(each)) {
        each = LIST_NEXT(each, in_server);
    }
    return !each;
}

static void on_quiet(uv_timer_t *timer)
{
    Server *server = server_of(timer);
    if (has_work(server)) {
        return;
    }
    if (server->stopping) {
        shut_down(server);
    } else if (LIST_EMPTY(&server->connections)) {
        server_stop(server);
    }
}

/* The loop does not sleep while an idle handle is active. */
static void stay_awake(uv_idle_t *handle)
{
    (void)handle;
}

static void before_sleep(uv_prepare_t *handle)
{
    Server *server = server_of(handle);
    connection_serve_woken(server);
    if (!SLIST_EMPTY(&server->stop_waiters)) {
        server_stop(server);
        connection_serve_woken(server); /* those that the throttle held */
    }
    redo_advance(server);
    store_release(server->store);
    if (linger_goes_on(&server->linger, uv_hrtime)) {
        uv_idle_start(&server->lingering, stay_awake);
    } else {
        uv_idle_stop(&server->lingering);
    }

    uint64_t wait_ms = server->stopping ? STOP_GRACE_MS : server->idle_exit_ms;
    if (has_work(server) || (!server->stopping && !LIST_EMPTY(&server->connections))) {
        uv_timer_stop(&server->quiet_timer);
    } else if (server->stopping && all_drained(server)) {
        shut_down(server);
    } else if (wait_ms > 0 && !uv_is_active((uv_handle_t *)&server->quiet_timer)) {
        uv_timer_start(&server->quiet_timer, on_quiet, wait_ms, 0);
    }
}

static void on_own_file_changed(uv_fs_event_t *handle, const char *name, int events, int status)
{
    (void)name, (void)events, (void)status;
    struct stat file;
    if (stat(OWN_FILE, &file) == 0 && file.st_nlink == 0) {
        Server *server = server_of(handle);
        server->idle_exit_ms = 1;
        uv_timer_stop(&server->quiet_timer);
    }
}

/* A daemon that will be started again when needed makes way for an upgrade once it is idle. */
static void plan_idle_exit(Server *server)
{
    server->idle_exit_ms = server->config->idle_exit_ms;
    uv_fs_event_init(&server->loop, &server->own_file);
    bool activated = !server->listener.path;
    if (server->idle_exit_ms > 0 || activated) {
        uv_fs_event_start(&server->own_file, on_own_file_changed, OWN_FILE, 0);
    }
}

static void on_signal(uv_signal_t *handle, int signal_number)
{
    (void)signal_number;
    server_stop(server_of(handle));
}

static void feed_watchdog(uv_timer_t *timer)
{
    (void)timer;
    sd_notify(false, "WATCHDOG=1");
}

static void catch_signals(Server *server)
{
    static const int stop_signals[SERVER_SIGNAL_COUNT] = {SIGTERM, SIGINT, SIGHUP};
    for (int i = 0; i < SERVER_SIGNAL_COUNT; i++) {
        uv_signal_init(&server->loop, &server->signals[i]);
        uv_signal_start(&server->signals[i], on_signal, stop_signals[i]);
        uv_unref((uv_handle_t *)&server->signals[i]);
    }
}

static void start_serving(Server *server)
{
    uv_loop_t *loop = &server->loop;
    for (int i = 0; i < SERVER_POOL_COUNT; i++) {
        pool_init(&server->pools[i], server, (ProtocolPriority)i, requests_finish_job,
                  requests_note_crash);
    }
    throttle_init(&server->throttle, loop, server->config->background_percent,
                  resume_background_work, server);
    server->redo.active = store_may_be_outdated(server->store);
    connection_init_lines(server);
    totals_init(server);
    uv_timer_init(loop, &server->accept_timer);
    uv_timer_init(loop, &server->trim_timer);
    uv_timer_init(loop, &server->watchdog_timer);
    uv_timer_init(loop, &server->quiet_timer);
    plan_idle_exit(server);
    uv_timer_init(loop, &server->socket_timer);
    uv_fs_event_init(loop, &server->socket_file);
    watch_socket(server);
    uv_idle_init(loop, &server->lingering);
    uv_prepare_init(loop, &server->before_sleep);
    uv_prepare_start(&server->before_sleep, before_sleep);
    uv_poll_start(&server->accepting, UV_READABLE, on_client);

    uint64_t watchdog_us;
    if (sd_watchdog_enabled(true, &watchdog_us) > 0) {
        uint64_t interval_ms = watchdog_us / 1000 / 3 + 1;
        uv_timer_start(&server->watchdog_timer, feed_watchdog, interval_ms, interval_ms);
    }
    sd_notify(false, "READY=1");
}

static bool open_store(Server *server)
{
    const char *state_dir = server->config->state_dir;
    StoreConfig config = {.directory = server->config->cache_dir,
                          .max_size = server->config->max_size,
                          .optimizer_version = optimizer_version(),
                          .keeps_higher_cap = server->config->keeps_higher_cap,
                          .configured_size = server->config->configured_size,
                          .state_directory = *state_dir ? state_dir : NULL};
    char message[STORE_MESSAGE_SIZE] = "";
    StoreOpenStatus status;
    do {
        status = store_open(&config, &server->store, message);
    } while (status == STORE_IN_USE && listener_await_predecessor(&server->listener));
    if (status == STORE_IN_USE) {
        log_message("a daemon on another socket already uses the cache %s", config.directory);
    } else if (message[0]) {
        log_message("%s", message);
    }
    return status == STORE_OPENED;
}

static int serve_until_stopped(Server *server)
{
    int status = listener_open(&server->listener, server->config);
    if (status != 0) {
        return status;
    }
    if (uv_poll_init(&server->loop, &server->accepting, server->listener.fd) != 0) {
        log_message("cannot watch the socket");
        return EXIT_FAILURE;
    }
    if (!server->listener.path) {
        restart_cancel();
    }
    if (!open_store(server)) {
        close_handle(&server->accepting);
        return EXIT_FAILURE;
    }
    start_serving(server);
    uv_run(&server->loop, UV_RUN_DEFAULT);
    return EXIT_SUCCESS;
}

int server_run(const Config *config)
{
    /* Static because the signal handlers, and with them the loop, last as long as the process. */
    static Server server;
    server.config = config;
    budget_init(&server.budget, config->workers);
    int error = uv_loop_init(&server.loop);
    if (error) {
        log_message("cannot start the event loop: %s", uv_strerror(error));
        return EXIT_FAILURE;
    }
    server.loop.data = &server;
    catch_signals(&server);
    int status = serve_until_stopped(&server);
    listener_close(&server.listener);
    user_free_all(server.users);
    return status;
}
