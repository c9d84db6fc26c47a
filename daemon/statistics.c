/* Gathers and encodes the statistics that one user may see. */
#include "daemon/statistics.h"

#include "daemon/server.h"
#include "passes/optimize.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

static const char *const counter_names[COUNTER_COUNT] = {
    [COUNTER_HITS] = "hits",           [COUNTER_MISSES] = "misses",
    [COUNTER_SHARED] = "shared",       [COUNTER_UNKNOWN_TICKETS] = "unknown_tickets",
    [COUNTER_OPTIMIZED] = "optimized", [COUNTER_UNCHANGED] = "unchanged",
    [COUNTER_INVALID] = "invalid",     [COUNTER_FALLBACKS] = "fallbacks",
    [COUNTER_REUSED] = "reused",       [COUNTER_WORKERS_LOST] = "workers_lost",
    [COUNTER_IN_BYTES] = "in_bytes",   [COUNTER_OUT_BYTES] = "out_bytes",
    [COUNTER_DENIED] = "denied",
};

typedef struct Report {
    Buffer body;
    bool incomplete;
} Report;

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

/* As text, since these end up in JSON, whose readers seldom keep 64 bits of a number. */
static void add_identifier(Report *report, const char *name, uint64_t number)
{
    char text[2 * sizeof number + 1];
    snprintf(text, sizeof text, "%016" PRIx64, number);
    add_text(report, name, text);
}

/* These tell of every user's doings. */
static void add_whole_daemon(Report *report, const Server *server, const StoreStats *store)
{
    add_number(report, "file_bytes", store->file_size);
    add_number(report, "evictions", store->evictions);
    add_number(report, "not_stored", store->dropped);
    add_number(report, "damaged", store->damaged);
    add_number(report, "connections", server->budget.connections);
    add_number(report, "dropped_connections", server->budget.dropped);
    add_number(report, "buffered_bytes", server->budget.buffered_bytes);
    add_number(report, "jobs", server->jobs.count);
    add_number(report, "workers", server->pools[PROTOCOL_INTERACTIVE].process_count);
    add_number(report, "warm_up_workers", server->pools[PROTOCOL_WARM_UP].process_count);
    add_number(report, "unconfined_workers",
               server->pools[PROTOCOL_INTERACTIVE].unconfined +
                   server->pools[PROTOCOL_WARM_UP].unconfined);
    add_number(report, "pid", (uint64_t)getpid());
    add_text(report, "cache_dir", server->config->cache_dir);
}

static void add_counters(Report *report, const uint64_t counters[COUNTER_COUNT])
{
    for (int i = 0; i < COUNTER_COUNT; i++) {
        add_number(report, counter_names[i], counters[i]);
    }
    uint64_t in = counters[COUNTER_IN_BYTES];
    uint64_t out = counters[COUNTER_OUT_BYTES];
    add_number(report, "bytes_saved", in > out ? in - out : 0);
}

static void add_totals(Report *report, const User *user)
{
    Application total = user->others;
    for (const Application *each = user->applications; each; each = each->next) {
        for (int i = 0; i < COUNTER_COUNT; i++) {
            total.counters[i] += each->counters[i];
        }
    }
    add_counters(report, total.counters);
}

static void add_application(Report *report, const Application *application)
{
    const uint64_t *counters = application->counters;
    if (counters[COUNTER_HITS] + counters[COUNTER_MISSES] + counters[COUNTER_UNKNOWN_TICKETS] ==
        0) {
        return;
    }
    Report row = {0};
    add_text(&row, "name", application->name);
    add_counters(&row, counters);
    uint8_t head[PROTOCOL_SMALL_BUFFER];
    size_t head_size = protocol_encode_row(head, "applications", buffer_size(&row.body));
    report->incomplete |= row.incomplete || !buffer_append(&report->body, head, head_size) ||
                          !buffer_append(&report->body, row.body.data, buffer_size(&row.body));
    buffer_free(&row.body);
}

static void add_cache(Report *report, const StoreStats *store)
{
    add_number(report, "entries", store->entries);
    add_number(report, "bytes", store->bytes);
    add_number(report, "max_bytes", store->max_size);
}

static void send_report(Connection *connection, uint32_t id, Report *report)
{
    if (report->incomplete) {
        connection_send_error(connection, id, PROTOCOL_FAILED, "out of memory");
    } else {
        ProtocolBytes body = {report->body.data, buffer_size(&report->body)};
        connection_send(connection, PROTOCOL_STATISTICS, id, body);
    }
    buffer_free(&report->body);
}

void statistics_send(Connection *connection, uint32_t id)
{
    Server *server = connection->server;
    const User *user = connection->user;
    StoreStats store;
    store_stats(server->store, user->uid, &store);

    Report report = {0};
    add_totals(&report, user);
    add_cache(&report, &store);
    add_number(&report, "redone", user->redone);
    add_number(&report, "redoing", server->redo.active);
    add_identifier(&report, "generation", store.generation);
    add_identifier(&report, "optimizer_version", optimizer_version());
    if (user_runs_the_daemon(user)) {
        add_whole_daemon(&report, server, &store);
    }
    add_text(&report, "version", SPVCACHE_VERSION);
    if (store.problem[0]) {
        add_text(&report, "problem", store.problem);
    }
    for (const Application *each = user->applications; each; each = each->next) {
        add_application(&report, each);
    }
    add_application(&report, &user->others);
    send_report(connection, id, &report);
}

void statistics_send_flushed(Connection *connection, uint32_t id)
{
    StoreStats store;
    store_stats(connection->server->store, connection->user->uid, &store);
    Report report = {0};
    add_cache(&report, &store);
    add_number(&report, "generation", store.generation);
    add_number(&report, "optimizer_version", optimizer_version());
    add_number(&report, "disk_percent", store.disk_percent);
    add_number(&report, "clock", store.clock);
    add_number(&report, "lost_until", store.lost_until);
    add_number(&report, "full_until", store.full_until);
    send_report(connection, id, &report);
}
