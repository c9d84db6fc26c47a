/* What the daemon counts for an application, and the names that it has in the statistics. */
#ifndef SPVCACHE_PROTOCOL_COUNTS_H
#define SPVCACHE_PROTOCOL_COUNTS_H

#include "protocol/histogram.h"
#include "protocol/protocol.h"

enum { COUNTS_MAX_APPLICATIONS = 128 };

/* Only the names are sent and stored, so the order is free. */
typedef enum Counter {
    COUNTER_HITS,
    COUNTER_MISSES,
    COUNTER_SHARED, /* misses that joined another request's job */
    COUNTER_UNKNOWN_TICKETS,
    COUNTER_OPTIMIZED, /* this and the next three count jobs, by how they ended */
    COUNTER_UNCHANGED,
    COUNTER_INVALID,
    COUNTER_FALLBACKS,
    COUNTER_REUSED, /* jobs whose worker held their module already */
    COUNTER_WORKERS_LOST,
    COUNTER_IN_BYTES, /* this and the next are of the requests that were sent optimized code */
    COUNTER_OUT_BYTES,
    COUNTER_DENIED,     /* hits and misses that the deny list left unchanged */
    COUNTER_HIT_SUM_NS, /* of the times in each histogram */
    COUNTER_MISS_SUM_NS,
    /* The rest count the replies that left a client with its original, by the reason. */
    COUNTER_FIRST_REASON,
    COUNTER_COUNT = COUNTER_FIRST_REASON + REASON_COUNT - REASON_FIRST,
} Counter;

typedef enum Latency { LATENCY_HIT, LATENCY_MISS, LATENCY_COUNT } Latency;

typedef struct Counts {
    uint64_t counters[COUNTER_COUNT];
    Histogram latencies[LATENCY_COUNT];
} Counts;

typedef struct CountsRow {
    char name[PROTOCOL_MAX_TEXT + 1];
    Counts counts;
} CountsRow;

/* Starts as zeros. Too large for a stack. */
typedef struct CountsTable {
    size_t named;
    /* The last is for the nameless, and for names that came when the table was full. */
    CountsRow rows[COUNTS_MAX_APPLICATIONS + 1];
} CountsTable;

const char *counts_name(Counter counter);
const char *counts_histogram_name(Latency latency);

/* These two take any reason but REASON_NONE. The label is a word such as "capability". */
Counter counts_reason_counter(Reason reason);
const char *counts_reason_label(Reason reason);

static inline void counts_add_time(Counts *counts, Latency latency, uint64_t nanoseconds)
{
    counts->counters[COUNTER_HIT_SUM_NS + (int)latency] += nanoseconds;
    histogram_add(&counts->latencies[latency], nanoseconds, 1);
}

void counts_add(Counts *sum, const Counts *counts);
bool counts_are_empty(const Counts *counts);
uint64_t counts_bytes_saved(const Counts *counts);

/* Adds the counts that these statistics have outside their table of applications. */
void counts_read(Counts *sum, ProtocolBytes statistics);

/* Adds the row if it is not there. */
Counts *counts_row(CountsTable *table, ProtocolBytes name);
/* Adds each application of these statistics to its row. */
void counts_read_table(CountsTable *table, ProtocolBytes statistics);

/* The value of that name. If there is none, all of the result is zero, its name too. */
ProtocolStat counts_find(ProtocolBytes statistics, const char *name);

#endif
