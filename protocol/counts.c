/* The names of the counts, and adding them up from memory or from statistics. */
#include "protocol/counts.h"

#include <string.h>

#define REASON_PREFIX "unchanged_"

static const char reason_names[REASON_COUNT][32] = {
    [REASON_CAPABILITY] = REASON_PREFIX "capability",
    [REASON_EXTENSION] = REASON_PREFIX "extension",
    [REASON_INSTRUCTION] = REASON_PREFIX "instruction",
    [REASON_VERSION] = REASON_PREFIX "version",
    [REASON_DEBUG_INFO] = REASON_PREFIX "debug_info",
    [REASON_TOO_LARGE] = REASON_PREFIX "too_large",
    [REASON_INVALID] = REASON_PREFIX "invalid",
    [REASON_DENIED] = REASON_PREFIX "denied",
    [REASON_NOT_READY] = REASON_PREFIX "not_ready",
    [REASON_CACHE_FULL] = REASON_PREFIX "cache_full",
    [REASON_OPTIMIZER_FAULT] = REASON_PREFIX "optimizer_fault",
    [REASON_CRASH] = REASON_PREFIX "crash",
    [REASON_TIMEOUT] = REASON_PREFIX "timeout",
    [REASON_OUT_OF_MEMORY] = REASON_PREFIX "out_of_memory",
    [REASON_NO_WORKER] = REASON_PREFIX "no_worker",
    [REASON_OTHER] = REASON_PREFIX "other",
};

Counter counts_reason_counter(Reason reason)
{
    return (Counter)(COUNTER_FIRST_REASON + (int)reason - REASON_FIRST);
}

const char *counts_reason_label(Reason reason)
{
    return reason_names[reason] + strlen(REASON_PREFIX);
}

const char *counts_name(Counter counter)
{
    static const char names[COUNTER_FIRST_REASON][32] = {
        [COUNTER_HITS] = "hits",
        [COUNTER_MISSES] = "misses",
        [COUNTER_SHARED] = "shared",
        [COUNTER_UNKNOWN_TICKETS] = "unknown_tickets",
        [COUNTER_OPTIMIZED] = "optimized",
        [COUNTER_UNCHANGED] = "unchanged",
        [COUNTER_INVALID] = "invalid",
        [COUNTER_FALLBACKS] = "fallbacks",
        [COUNTER_REUSED] = "reused",
        [COUNTER_WORKERS_LOST] = "workers_lost",
        [COUNTER_IN_BYTES] = "in_bytes",
        [COUNTER_OUT_BYTES] = "out_bytes",
        [COUNTER_DENIED] = "denied",
        [COUNTER_HIT_SUM_NS] = "hit_sum_ns",
        [COUNTER_MISS_SUM_NS] = "miss_sum_ns",
    };
    return counter < COUNTER_FIRST_REASON
               ? names[counter]
               : reason_names[counter - COUNTER_FIRST_REASON + REASON_FIRST];
}

const char *counts_histogram_name(Latency latency)
{
    return latency == LATENCY_HIT ? "hit_histogram" : "miss_histogram";
}

void counts_add(Counts *sum, const Counts *counts)
{
    for (int i = 0; i < COUNTER_COUNT; i++) {
        sum->counters[i] += counts->counters[i];
    }
    for (int i = 0; i < LATENCY_COUNT; i++) {
        for (int bucket = 0; bucket < HISTOGRAM_BUCKETS; bucket++) {
            sum->latencies[i].buckets[bucket] += counts->latencies[i].buckets[bucket];
        }
    }
}

bool counts_are_empty(const Counts *counts)
{
    uint64_t any = 0;
    for (int i = 0; i < COUNTER_COUNT; i++) {
        any |= counts->counters[i];
    }
    return any == 0;
}

uint64_t counts_bytes_saved(const Counts *counts)
{
    uint64_t in = counts->counters[COUNTER_IN_BYTES];
    uint64_t out = counts->counters[COUNTER_OUT_BYTES];
    return in > out ? in - out : 0;
}

ProtocolStat counts_find(ProtocolBytes statistics, const char *name)
{
    for (ProtocolStat stat; protocol_next_stat(&statistics, &stat);) {
        if (protocol_is_text(stat.name, name)) {
            return stat;
        }
    }
    return (ProtocolStat){0};
}

/* Each bucket is named by its limit, in decimal. */
static void read_histogram(Histogram *histogram, ProtocolBytes row)
{
    for (ProtocolStat stat; protocol_next_stat(&row, &stat);) {
        const uint8_t *digits = stat.name.data;
        uint64_t limit = 0;
        for (size_t i = 0; i < stat.name.size; i++) {
            limit = 10 * limit + (uint8_t)(digits[i] - '0');
        }
        histogram_add(histogram, limit, stat.number);
    }
}

void counts_read(Counts *sum, ProtocolBytes statistics)
{
    for (int i = 0; i < COUNTER_COUNT; i++) {
        sum->counters[i] += counts_find(statistics, counts_name((Counter)i)).number;
    }
    for (int i = 0; i < LATENCY_COUNT; i++) {
        const char *name = counts_histogram_name((Latency)i);
        read_histogram(&sum->latencies[i], counts_find(statistics, name).row);
    }
}

Counts *counts_row(CountsTable *table, ProtocolBytes name)
{
    size_t most = name.size < PROTOCOL_MAX_TEXT ? name.size : PROTOCOL_MAX_TEXT;
    name.size = most ? strnlen(name.data, most) : 0;
    if (name.size == 0) {
        return &table->rows[COUNTS_MAX_APPLICATIONS].counts;
    }
    size_t i = 0;
    while (i < table->named && !protocol_is_text(name, table->rows[i].name)) {
        i++;
    }
    if (i == table->named && i < COUNTS_MAX_APPLICATIONS) {
        memcpy(table->rows[table->named++].name, name.data, name.size);
    }
    return &table->rows[i].counts;
}

void counts_read_table(CountsTable *table, ProtocolBytes statistics)
{
    for (ProtocolStat stat; protocol_next_stat(&statistics, &stat);) {
        if (stat.row.data && protocol_is_text(stat.name, "applications")) {
            counts_read(counts_row(table, counts_find(stat.row, "name").text), stat.row);
        }
    }
}
