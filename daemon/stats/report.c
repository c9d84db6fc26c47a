/* Encodes numbers, texts and rows of counts. */
#include "daemon/stats/report.h"

#include <inttypes.h>
#include <stdio.h>

static void add_stat(Report *report, const ProtocolStat *stat)
{
    uint8_t encoded[PROTOCOL_SMALL_BUFFER];
    size_t size = protocol_encode_stat(encoded, stat);
    report->incomplete |= !buffer_append(&report->body, encoded, size);
}

void report_number(Report *report, const char *name, uint64_t number)
{
    add_stat(report, &(ProtocolStat){.name = protocol_text(name), .number = number});
}

void report_text(Report *report, const char *name, const char *text)
{
    ProtocolStat stat = {.name = protocol_text(name), .is_text = true, .text = protocol_text(text)};
    add_stat(report, &stat);
}

void report_identifier(Report *report, const char *name, uint64_t number)
{
    char text[2 * sizeof number + 1];
    snprintf(text, sizeof text, "%016" PRIx64, number);
    report_text(report, name, text);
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
            report_number(&row, limit, histogram->buckets[i]);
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
    report_number(report, names[latency][0], count);
    for (size_t i = 0; i < sizeof percents / sizeof *percents; i++) {
        report_number(report, names[latency][i + 1], histogram_percentile(histogram, percents[i]));
    }
    if (report->has_histograms && count > 0) {
        add_histogram(report, counts_histogram_name(latency), histogram);
    }
}

void report_counts(Report *report, const Counts *counts)
{
    for (int i = 0; i < COUNTER_COUNT; i++) {
        report_number(report, counts_name((Counter)i), counts->counters[i]);
    }
    report_number(report, "bytes_saved", counts_bytes_saved(counts));
    for (int i = 0; i < LATENCY_COUNT; i++) {
        add_latency(report, (Latency)i, &counts->latencies[i]);
    }
}

void report_application(Report *report, const char *name, const Counts *counts)
{
    if (!counts_are_empty(counts)) {
        Report row = {.has_histograms = report->has_histograms};
        report_text(&row, "name", name);
        report_counts(&row, counts);
        add_row(report, "applications", &row);
    }
}

void report_cache(Report *report, const StoreStats *store)
{
    report_number(report, "entries", store->entries);
    report_number(report, "bytes", store->bytes);
    report_number(report, "max_bytes", store->max_size);
}
