/* Makes the daemon's parts, joins them by their callbacks, and decides when to stop. */
#include "daemon/server.h"

#include "daemon/acceptor.h"
#include "daemon/handlers/handlers.h"
#include "daemon/log.h"
#include "passes/optimize.h"

#include <malloc.h>
#include <stdlib.h>
#include <systemd/sd-daemon.h>

#define OWN_FILE "/proc/self/exe"

enum {
    TRIM_AFTER_MS = 1000,
    STOP_GRACE_MS = 2000, /* for clients to read their last replies */
};

static const int stop_signals[] = {SIGTERM, SIGINT, SIGHUP};
enum { STOP_SIGNAL_COUNT = sizeof stop_signals / sizeof *stop_signals };

typedef struct Server {
    Context context;
    uv_loop_t loop;
    Listener listener;
    Acceptor acceptor;
    uint64_t idle_exit_ms; /* 0 for never */
    bool stopping;

    uv_prepare_t before_sleep;
    uv_idle_t awake;
    uv_fs_event_t own_file;
    uv_signal_t signals[STOP_SIGNAL_COUNT];
    uv_timer_t trim_timer;
    uv_timer_t watchdog_timer;
    uv_timer_t exit_timer; /* runs while only an idle exit, or a stop's slow readers, remain */
} Server;

static Server *server_of(const void *handle)
{
    return ((const uv_handle_t *)handle)->loop->data;
}

/* ---- Stopping ---- */

/* Takes no more requests, finishes and commits those that were sent, and ends server_run. */
static void begin_stop(void *owner)
{
    Server *server = owner;
    if (server->stopping) {
        return;
    }
    server->stopping = true;
    sd_notify(false, "STOPPING=1");
    uv_timer_stop(&server->exit_timer);
    acceptor_close(&server->acceptor);
    client_set_stop_input(&server->context.clients);
    throttle_lift(&server->context.scheduler.throttle);
}

/* Workers stay until they are reaped, and signals so that none can cut the last steps short. */
static void close_handle(uv_handle_t *handle, void *unused)
{
    (void)unused;
    if (handle->type != UV_PROCESS && handle->type != UV_SIGNAL && !uv_is_closing(handle)) {
        uv_close(handle, NULL);
    }
}

/* Memory and the clients' sockets go with the process. */
static void finish_stop(Server *server)
{
    Context *context = &server->context;
    for (int i = 0; i < PROTOCOL_PRIORITY_COUNT; i++) {
        pool_close(&context->scheduler.pools[i]);
    }
    uv_walk(&server->loop, close_handle, NULL);
    totals_close(&context->totals);
    store_close(context->store);
    listener_close(&server->listener);
    confirm_stop(context);
}

/* Redoing old entries puts off no exit, since the next start resumes it. Nor does a task put off
 * the beginning of a stop, which then waits for it. */
static bool must_stay(const Server *server)
{
    const Context *context = &server->context;
    return context->scheduler.jobs.count > redo_count_own_jobs(&context->redo) ||
           (server->stopping ? context->offload.tasks : context->clients.budget.connections) > 0;
}

static void on_exit_timer(uv_timer_t *timer)
{
    Server *server = server_of(timer);
    if (must_stay(server)) {
        return;
    }
    if (server->stopping) {
        finish_stop(server);
    } else {
        begin_stop(server);
    }
}

static void consider_exit(Server *server)
{
    uint64_t wait_ms = server->stopping ? STOP_GRACE_MS : server->idle_exit_ms;
    if (must_stay(server)) {
        uv_timer_stop(&server->exit_timer);
    } else if (server->stopping && client_set_is_drained(&server->context.clients)) {
        finish_stop(server);
    } else if (wait_ms > 0 && !uv_is_active((uv_handle_t *)&server->exit_timer)) {
        uv_timer_start(&server->exit_timer, on_exit_timer, wait_ms, 0);
    }
}

static void on_own_file_changed(uv_fs_event_t *handle, const char *name, int events, int status)
{
    (void)name, (void)events, (void)status;
    struct stat file;
    if (stat(OWN_FILE, &file) == 0 && file.st_nlink == 0) {
        Server *server = server_of(handle);
        server->idle_exit_ms = 1;
        uv_timer_stop(&server->exit_timer);
    }
}

/* A daemon that will be started again when needed makes way for an upgrade once it is idle. */
static void plan_idle_exit(Server *server)
{
    server->idle_exit_ms = server->context.config->idle_exit_ms;
    uv_timer_init(&server->loop, &server->exit_timer);
    uv_fs_event_init(&server->loop, &server->own_file);
    bool activated = !server->listener.path;
    if (server->idle_exit_ms > 0 || activated) {
        uv_fs_event_start(&server->own_file, on_own_file_changed, OWN_FILE, 0);
    }
}

static void on_signal(uv_signal_t *handle, int signal_number)
{
    (void)signal_number;
    begin_stop(server_of(handle));
}

static void catch_signals(Server *server)
{
    for (int i = 0; i < STOP_SIGNAL_COUNT; i++) {
        uv_signal_init(&server->loop, &server->signals[i]);
        uv_signal_start(&server->signals[i], on_signal, stop_signals[i]);
        uv_unref((uv_handle_t *)&server->signals[i]);
    }
}

/* ---- Running ---- */

/* The loop does not sleep while an idle handle is active. */
static void stay_awake(uv_idle_t *handle)
{
    (void)handle;
}

static void before_sleep(uv_prepare_t *handle)
{
    Server *server = server_of(handle);
    Context *context = &server->context;
    bool has_more = client_set_serve(&context->clients);
    if (!server->stopping && buffer_size(&context->stop_requests) > 0) {
        begin_stop(server);
        has_more = true; /* those that the throttle held */
    }
    if (!server->stopping) {
        redo_advance(&context->redo);
    }
    has_more |= scheduler_dispatch(&context->scheduler, PROTOCOL_WARM_UP);
    if (busy_poll_continues(&context->busy_poll, uv_hrtime) || has_more) {
        uv_idle_start(&server->awake, stay_awake);
    } else {
        uv_idle_stop(&server->awake);
    }
    consider_exit(server);
}

static void trim(uv_timer_t *timer)
{
    Server *server = server_of(timer);
    /* The acceptor does not see a folder above the socket being moved. */
    acceptor_check_socket(&server->acceptor);
    budget_trim(&server->context.clients.budget);
    for (int i = 0; i < PROTOCOL_PRIORITY_COUNT; i++) {
        pool_trim(&server->context.scheduler.pools[i]);
    }
    store_trim(server->context.store);
    malloc_trim(0);
}

static void on_client(void *owner, int fd)
{
    Server *server = owner;
    client_set_accept(&server->context.clients, fd);
}

static bool on_frame(void *owner, Client *client, const Frame *frame)
{
    Server *server = owner;
    return dispatch_request(&server->context, client, frame);
}

/* A little while after this, counts are saved and memory goes back to the system. */
static void on_client_activity(void *owner)
{
    Server *server = owner;
    uv_timer_start(&server->trim_timer, trim, TRIM_AFTER_MS, 0);
    totals_note_activity(&server->context.totals);
}

static void on_job_progress(void *owner)
{
    Server *server = owner;
    client_set_unblock(&server->context.clients);
    totals_note_activity(&server->context.totals);
}

static void on_task_finished(void *owner)
{
    Server *server = owner;
    client_set_unblock(&server->context.clients);
}

static void feed_watchdog(uv_timer_t *timer)
{
    (void)timer;
    sd_notify(false, "WATCHDOG=1");
}

/* ---- Starting ---- */

static bool open_store(Server *server)
{
    const Config *config = server->context.config;
    StoreConfig store = {.directory = config->cache_dir,
                         .max_size = config->max_size,
                         .optimizer_version = optimizer_version(),
                         .keeps_higher_cap = config->keeps_higher_cap,
                         .configured_size = config->configured_size,
                         .state_directory = config->state_dir[0] ? config->state_dir : NULL};
    char message[STORE_MESSAGE_SIZE] = "";
    StoreOpenStatus status;
    do {
        status = store_open(&store, &server->context.store, message);
    } while (status == STORE_IN_USE && listener_await_predecessor(&server->listener));
    if (status == STORE_IN_USE) {
        log_message("a daemon on another socket already uses the cache %s", config->cache_dir);
    } else if (message[0]) {
        log_message("%s", message);
    }
    return status == STORE_OPENED;
}

static void make_parts(Server *server)
{
    Context *context = &server->context;
    uv_loop_t *loop = &server->loop;
    context->offload = (Offload){.loop = loop, .on_finished = on_task_finished, .owner = server};
    scheduler_init(&context->scheduler, loop, context->config, context->store, on_job_progress,
                   server);
    redo_init(&context->redo, &context->scheduler, &context->offload, &context->users);
    totals_init(&context->totals, context->store, &context->offload, &context->users);
    ClientSetConfig clients = {.loop = loop,
                               .users = &context->users,
                               .serves_every_user = context->config->system,
                               .workers = context->config->workers,
                               .owner = server,
                               .handle = on_frame,
                               .on_activity = on_client_activity};
    client_set_init(&context->clients, &clients);
}

static void start_handles(Server *server)
{
    uv_loop_t *loop = &server->loop;
    plan_idle_exit(server);
    uv_timer_init(loop, &server->trim_timer);
    uv_idle_init(loop, &server->awake);
    uv_prepare_init(loop, &server->before_sleep);
    uv_prepare_start(&server->before_sleep, before_sleep);

    uv_timer_init(loop, &server->watchdog_timer);
    uint64_t watchdog_us;
    if (sd_watchdog_enabled(true, &watchdog_us) > 0) {
        uint64_t interval_ms = watchdog_us / 1000 / 3 + 1;
        uv_timer_start(&server->watchdog_timer, feed_watchdog, interval_ms, interval_ms);
    }
}

static int serve_until_stopped(Server *server)
{
    int status = listener_open(&server->listener, server->context.config);
    if (status != 0) {
        return status;
    }
    /* A daemon that nobody can reach would only keep the cache from the next one. */
    server->acceptor = (Acceptor){.config = server->context.config,
                                  .listener = &server->listener,
                                  .owner = server,
                                  .on_client = on_client,
                                  .on_socket_lost = begin_stop};
    if (!acceptor_start(&server->acceptor, &server->loop) || !open_store(server)) {
        return EXIT_FAILURE;
    }
    make_parts(server);
    start_handles(server);
    sd_notify(false, "READY=1");
    uv_run(&server->loop, UV_RUN_DEFAULT);
    return EXIT_SUCCESS;
}

int server_run(const Config *config)
{
    /* Static, since it and all that it owns last as long as the process. */
    static Server server;
    server.context.config = config;
    int error = uv_loop_init(&server.loop);
    if (error) {
        log_message("cannot start the event loop: %s", uv_strerror(error));
        return EXIT_FAILURE;
    }
    server.loop.data = &server;
    catch_signals(&server);
    int status = serve_until_stopped(&server);
    listener_close(&server.listener);
    return status;
}
