/* Gathers and encodes the statistics that one user may see. */
#include "daemon/statistics.h"

#include "daemon/server.h"
#include "passes/optimize.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct Report {
    Buffer body;
    bool has_histograms; /* beside the percentiles that come from them */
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
    add_number(report, "warm_up_pauses", server->throttle.pauses);
    add_number(report, "unconfined_workers",
               server->pools[PROTOCOL_INTERACTIVE].unconfined +
                   server->pools[PROTOCOL_WARM_UP].unconfined);
    add_number(report, "pid", (uint64_t)getpid());
    add_text(report, "cache_dir", server->config->cache_dir);
}

/* Takes the row's memory. */
static void add_row(Report *report, const char *table, Report *row)
{
    uint8_t head[PROTOCOL_SMALL_BUFFER];
    size_t head_size = protocol_encode_row(head, table, buffer_size(&row->body));
    report->incomplete |= row->incomplete || !buffer_append(&report->body, head, head_size) ||
                          !buffer_append(&report->body, row->body.data, buffer_size(&row->body));
    buffer_free(&row->body);
}

static void add_histogram(Report *report, const char *name, const Histogram *histogram)
{
    Report row = {0};
    for (int i = 0; i < HISTOGRAM_BUCKETS; i++) {
        if (histogram->buckets[i] > 0) {
            char limit[sizeof "18446744073709551615"];
            snprintf(limit, sizeof limit, "%" PRIu64, histogram_limit(i));
            add_number(&row, limit, histogram->buckets[i]);
        }
    }
    add_row(report, name, &row);
}

static void add_latency(Report *report, Latency latency, const Histogram *histogram)
{
    static const unsigned percents[] = {50, 90, 99};
    static const char *const names[LATENCY_COUNT][4] = {
        [LATENCY_HIT] = {"timed_hits", "hit_p50_ns", "hit_p90_ns", "hit_p99_ns"},
        [LATENCY_MISS] = {"timed_misses", "miss_p50_ns", "miss_p90_ns", "miss_p99_ns"},
    };
    uint64_t count = histogram_count(histogram);
    add_number(report, names[latency][0], count);
    for (size_t i = 0; i < sizeof percents / sizeof *percents; i++) {
        add_number(report, names[latency][i + 1], histogram_percentile(histogram, percents[i]));
    }
    if (report->has_histograms && count > 0) {
        add_histogram(report, counts_histogram_name(latency), histogram);
    }
}

static void add_counts(Report *report, const Counts *counts)
{
    for (int i = 0; i < COUNTER_COUNT; i++) {
        add_number(report, counts_name((Counter)i), counts->counters[i]);
    }
    add_number(report, "bytes_saved", counts_bytes_saved(counts));
    for (int i = 0; i < LATENCY_COUNT; i++) {
        add_latency(report, (Latency)i, &counts->latencies[i]);
    }
}

static void add_sum(Report *report, const User *user)
{
    Counts sum = user->others.counts;
    for (const Application *each = user->applications; each; each = each->next) {
        counts_add(&sum, &each->counts);
    }
    add_counts(report, &sum);
    add_number(report, "since", user->since);
}

static void add_application(Report *report, const char *name, const Counts *counts)
{
    if (!counts_are_empty(counts)) {
        Report row = {.has_histograms = report->has_histograms};
        add_text(&row, "name", name);
        add_counts(&row, counts);
        add_row(report, "applications", &row);
    }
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
    add_sum(&report, user);
    add_cache(&report, &store);
    add_number(&report, "redone", user->redone);
    add_number(&report, "redoing", server->redo.active);
    add_identifier(&report, "generation", store.generation);
    add_identifier(&report, "denials_digest", store.denials_digest);
    add_identifier(&report, "optimizer_version", optimizer_version());
    if (user_runs_the_daemon(user)) {
        add_whole_daemon(&report, server, &store);
    }
    add_text(&report, "version", SPVCACHE_VERSION);
    if (store.problem[0]) {
        add_text(&report, "problem", store.problem);
    }
    for (const Application *each = user->applications; each; each = each->next) {
        add_application(&report, each->name, &each->counts);
    }
    add_application(&report, "", &user->others.counts);
    send_report(connection, id, &report);
}

/* Today's applications go in first, so those that lose their rows are the longest unseen. */
static void add_totals(Report *report, const User *user, CountsTable *table)
{
    for (const Application *each = user->applications; each; each = each->next) {
        if (!counts_are_empty(&each->counts)) {
            counts_add(counts_row(table, protocol_text(each->name)), &each->counts);
        }
    }
    counts_add(counts_row(table, protocol_text("")), &user->others.counts);
    ProtocolBytes past = {user->past.statistics.data, buffer_size(&user->past.statistics)};
    counts_read_table(table, past);

    Counts sum = {0};
    for (int i = 0; i <= COUNTS_MAX_APPLICATIONS; i++) {
        counts_add(&sum, &table->rows[i].counts);
    }
    add_counts(report, &sum);
    add_number(report, "since", past.size > 0 ? counts_find(past, "since").number : user->since);
    for (int i = 0; i <= COUNTS_MAX_APPLICATIONS; i++) {
        add_application(report, table->rows[i].name, &table->rows[i].counts);
    }
}

bool statistics_encode_totals(Server *server, const User *user, Buffer *body)
{
    CountsTable *table = calloc(1, sizeof *table);
    Report report = {.has_histograms = true, .incomplete = !table};
    if (table) {
        StoreStats store;
        store_stats(server->store, user->uid, &store);
        add_cache(&report, &store);
        add_totals(&report, user, table);
        free(table);
    }
    if (report.incomplete) {
        buffer_free(&report.body);
    }
    *body = report.body;
    return !report.incomplete;
}

void statistics_send_totals(Connection *connection, uint32_t id)
{
    Report report = {0};
    report.incomplete =
        !statistics_encode_totals(connection->server, connection->user, &report.body);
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
