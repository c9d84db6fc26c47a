/* Statistics, clear and stop. */
#include "daemon/commands.h"

#include "daemon/server.h"

#include <stdlib.h>
#include <unistd.h>

static const char *const counter_names[COUNTER_COUNT] = {
    [COUNTER_HITS] = "hits",           [COUNTER_MISSES] = "misses",
    [COUNTER_SHARED] = "shared",       [COUNTER_UNKNOWN_TICKETS] = "unknown_tickets",
    [COUNTER_OPTIMIZED] = "optimized", [COUNTER_UNCHANGED] = "unchanged",
    [COUNTER_INVALID] = "invalid",     [COUNTER_FALLBACKS] = "fallbacks",
    [COUNTER_REUSED] = "reused",       [COUNTER_WORKERS_LOST] = "workers_lost",
};

typedef struct Report {
    Buffer body;
    bool incomplete;
} Report;

typedef struct Clearing {
    uv_work_t work;
    Server *server;
    Waiter *waiter;
    uint32_t owner;
    bool succeeded;
} Clearing;

static bool runs_the_daemon(const User *user)
{
    return user->uid == 0 || user->uid == geteuid();
}

static void add_stat(Report *report, const ProtocolStat *stat)
{
    uint8_t encoded[PROTOCOL_SMALL_BUFFER];
    size_t size = protocol_encode_stat(encoded, stat);
    report->incomplete |= !buffer_append(&report->body, encoded, size);
}

static void add_number(Report *report, const char *name, uint64_t number)
{
    add_stat(report, &(ProtocolStat){.name = protocol_text(name), .number = number});
}

static void add_text(Report *report, const char *name, const char *text)
{
    ProtocolStat stat = {.name = protocol_text(name), .is_text = true, .text = protocol_text(text)};
    add_stat(report, &stat);
}

/* These tell of every user's doings. */
static void add_whole_daemon(Report *report, const Server *server, const StoreStats *store)
{
    add_number(report, "file_bytes", store->file_size);
    add_number(report, "evictions", store->evictions);
    add_number(report, "not_stored", store->dropped);
    add_number(report, "damaged", store->damaged);
    add_number(report, "jobs", server->jobs.count);
    add_number(report, "workers", server->pools[PROTOCOL_INTERACTIVE].process_count);
    add_number(report, "warm_up_workers", server->pools[PROTOCOL_WARM_UP].process_count);
    add_number(report, "pid", (uint64_t)getpid());
    add_text(report, "cache_dir", server->config->cache_dir);
}

static void send_statistics(Connection *connection, uint32_t id)
{
    Server *server = connection->server;
    const User *user = connection->user;
    StoreStats store;
    store_stats(server->store, user->uid, &store);

    Report report = {0};
    for (int i = 0; i < COUNTER_COUNT; i++) {
        add_number(&report, counter_names[i], user->counters[i]);
    }
    add_number(&report, "entries", store.entries);
    add_number(&report, "bytes", store.bytes);
    add_number(&report, "max_bytes", store.max_size);
    if (runs_the_daemon(user)) {
        add_whole_daemon(&report, server, &store);
    }
    add_text(&report, "version", SPVCACHE_VERSION);
    if (store.problem[0]) {
        add_text(&report, "problem", store.problem);
    }
    if (report.incomplete) {
        connection_send_error(connection, id, PROTOCOL_FAILED, "out of memory");
    } else {
        ProtocolBytes body = {report.body.data, buffer_size(&report.body)};
        connection_send(connection, PROTOCOL_STATISTICS, id, body);
    }
    buffer_free(&report.body);
}

static void confirm(Waiter *waiter)
{
    connection_send(waiter->connection, PROTOCOL_DONE, waiter->id, (ProtocolBytes){0});
    waiter_destroy(waiter);
}

static void clear_off_the_loop(uv_work_t *work)
{
    Clearing *clearing = work->data;
    uint64_t removed;
    clearing->succeeded = store_clear(clearing->server->store, clearing->owner, &removed);
}

static void on_cleared(uv_work_t *work, int status)
{
    Clearing *clearing = work->data;
    Waiter *waiter = clearing->waiter;
    if (status == 0 && clearing->succeeded) {
        confirm(waiter);
    } else {
        StoreStats store;
        store_stats(clearing->server->store, clearing->owner, &store);
        connection_send_error(waiter->connection, waiter->id, PROTOCOL_FAILED, store.problem);
        waiter_destroy(waiter);
    }
    clearing->server->clearings--;
    free(clearing);
}

static void start_clearing(Connection *connection, uint32_t id)
{
    Server *server = connection->server;
    Waiter *waiter = waiter_create(connection, id, 0);
    if (!waiter) {
        return;
    }
    Clearing *clearing = malloc(sizeof *clearing);
    if (!clearing) {
        connection_send_error(connection, id, PROTOCOL_FAILED, "out of memory");
        waiter_destroy(waiter);
        return;
    }
    *clearing = (Clearing){
        .work.data = clearing, .server = server, .waiter = waiter, .owner = connection->user->uid};
    server->clearings++;
    uv_queue_work(&server->loop, &clearing->work, clear_off_the_loop, on_cleared);
}

static void start_stopping(Connection *connection, uint32_t id)
{
    if (!runs_the_daemon(connection->user)) {
        connection_send_error(connection, id, PROTOCOL_DENIED,
                              "only root can stop the system-wide daemon");
        return;
    }
    Waiter *waiter = waiter_create(connection, id, 0);
    if (waiter) {
        SLIST_INSERT_HEAD(&connection->server->stop_waiters, waiter, next);
        server_stop(connection->server);
    }
}

void commands_confirm_stop(Server *server)
{
    for (Waiter *waiter; (waiter = SLIST_FIRST(&server->stop_waiters));) {
        SLIST_REMOVE_HEAD(&server->stop_waiters, next);
        confirm(waiter);
    }
}

void commands_handle(Connection *connection, const Frame *frame)
{
    uint32_t id = frame->header.id;
    /* A body could narrow a command, and a narrowed clear must never clear everything. */
    switch (frame->body.size == 0 ? frame->header.type : PROTOCOL_ERROR) {
    case PROTOCOL_STATS:
        send_statistics(connection, id);
        break;
    case PROTOCOL_CLEAR:
        start_clearing(connection, id);
        break;
    case PROTOCOL_STOP:
        start_stopping(connection, id);
        break;
    default:
        connection_send_error(connection, id, PROTOCOL_UNSUPPORTED, NULL);
    }
}
