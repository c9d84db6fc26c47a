/* Encodes numbers, texts and rows of counts. */
#include "daemon/stats/report.h"

#include <inttypes.h>
#include <stdio.h>

static void add_stat(Buffer *report, const ProtocolStat *stat)
{
    uint8_t encoded[PROTOCOL_SMALL_BUFFER];
    buffer_append(report, encoded, protocol_encode_stat(encoded, stat));
}

void report_number(Buffer *report, const char *name, uint64_t number)
{
    add_stat(report, &(ProtocolStat){.name = protocol_text(name), .number = number});
}

void report_text(Buffer *report, const char *name, const char *text)
{
    ProtocolStat stat = {.name = protocol_text(name), .is_text = true, .text = protocol_text(text)};
    add_stat(report, &stat);
}

void report_identifier(Buffer *report, const char *name, uint64_t number)
{
    char text[2 * sizeof number + 1];
    snprintf(text, sizeof text, "%016" PRIx64, number);
    report_text(report, name, text);
}

/* Takes the row's memory. */
static void add_row(Buffer *report, const char *table, Buffer *row)
{
    uint8_t head[PROTOCOL_SMALL_BUFFER];
    buffer_append(report, head, protocol_encode_row(head, table, buffer_size(row)));
    buffer_append(report, row->data, buffer_size(row));
    report->incomplete |= row->incomplete;
    buffer_free(row);
}

static void add_histogram(Buffer *report, const char *name, const Histogram *histogram)
{
    Buffer row = {0};
    for (int i = 0; i < HISTOGRAM_BUCKETS; i++) {
        if (histogram->buckets[i] > 0) {
            char limit[sizeof "18446744073709551615"];
            snprintf(limit, sizeof limit, "%" PRIu64, histogram_limit(i));
            report_number(&row, limit, histogram->buckets[i]);
        }
    }
    add_row(report, name, &row);
}

static void add_latency(Buffer *report, Latency latency, const Histogram *histogram,
                        ReportTimes times)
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
    if (times == REPORT_HISTOGRAMS && count > 0) {
        add_histogram(report, counts_histogram_name(latency), histogram);
    }
}

void report_counts(Buffer *report, const Counts *counts, ReportTimes times)
{
    for (int i = 0; i < COUNTER_COUNT; i++) {
        report_number(report, counts_name((Counter)i), counts->counters[i]);
    }
    report_number(report, "bytes_saved", counts_bytes_saved(counts));
    for (int i = 0; i < LATENCY_COUNT; i++) {
        add_latency(report, (Latency)i, &counts->latencies[i], times);
    }
}

void report_application(Buffer *report, const char *name, const Counts *counts, ReportTimes times)
{
    if (!counts_are_empty(counts)) {
        Buffer row = {0};
        report_text(&row, "name", name);
        report_counts(&row, counts, times);
        add_row(report, "applications", &row);
    }
}

void report_cache(Buffer *report, const StoreStats *store)
{
    report_number(report, "entries", store->entries);
    report_number(report, "bytes", store->bytes);
    report_number(report, "max_bytes", store->max_size);
}
