/* The totals in Prometheus's text format. Each family's lines must come together. */
#include "settings/units.h"
#include "tools/common/alloc.h"
#include "tools/common/text.h"
#include "tools/stats/views.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define NANOSECONDS UINT64_C(1000000000)

/* The histograms have a limit at each power of two between these, in nanoseconds. */
#define LEAST_LIMIT (UINT64_C(1) << 10)
#define GREATEST_LIMIT (UINT64_C(1) << 34)

/* Without help it is another series of the family above. */
typedef struct Series {
    const char *family;
    const char *label;
    int counter; /* a Counter, or for games a TallyCounter */
    const char *help;
} Series;

static const Series series[] = {
    {"requests_total", ",result=\"hit\"", COUNTER_HITS,
     "Requests, by what the cache had. A repeat within one launch is a hit too."},
    {"requests_total", ",result=\"miss\"", COUNTER_MISSES, NULL},
    {"requests_total", ",result=\"unknown_ticket\"", COUNTER_UNKNOWN_TICKETS, NULL},
    {"shared_requests_total", "", COUNTER_SHARED, "Misses that joined another request's job."},
    {"denied_requests_total", "", COUNTER_DENIED, "Requests that the deny list left unchanged."},
    {"jobs_total", ",outcome=\"optimized\"", COUNTER_OPTIMIZED, "Jobs, by how they ended."},
    {"jobs_total", ",outcome=\"unchanged\"", COUNTER_UNCHANGED, NULL},
    {"jobs_total", ",outcome=\"invalid\"", COUNTER_INVALID, NULL},
    {"jobs_total", ",outcome=\"fallback\"", COUNTER_FALLBACKS, NULL},
    {"reused_modules_total", "", COUNTER_REUSED, "Jobs whose worker held their module already."},
    {"workers_lost_total", "", COUNTER_WORKERS_LOST, "Workers that ended during a job."},
    {"original_bytes_total", "", COUNTER_IN_BYTES,
     "Originals for which optimized code was sent, once for each request."},
    {"optimized_bytes_total", "", COUNTER_OUT_BYTES,
     "Optimized code that was sent, once for each request."},
};

static const Series game_series[] = {
    {"pipelines_total", ",result=\"driver_had\"", TALLY_DRIVER_HAD,
     "Pipelines, by what the driver did."},
    {"pipelines_total", ",result=\"compiled\"", TALLY_COMPILED, NULL},
    {"pipelines_total", ",result=\"linked\"", TALLY_LINKED, NULL},
    {"pipelines_total", ",result=\"not_asked\"", TALLY_NOT_ASKED, NULL},
    {"preprocessed_pipelines_total", "", TALLY_PREPROCESSED,
     "Pipelines made from preprocessed shaders."},
    {"driver_seconds_total", "", TALLY_DRIVER_NANOSECONDS,
     "Time in the driver, summed over threads."},
    {"waited_seconds_total", "", TALLY_WAITED_NANOSECONDS,
     "Time waiting for the daemon, summed over threads."},
};

/* A statistic that belongs to no application. */
typedef struct Single {
    const char *statistic;
    const char *family;
    const char *type;
    const char *help;
} Single;

static const Single of_totals[] = {
    {"entries", "cache_entries", "gauge", "The user's entries."},
    {"bytes", "cache_bytes", "gauge", "The size of the user's entries before compression."},
    {"max_bytes", "cache_max_bytes", "gauge", "The cap on the cache file."},
    {"since", "counting_since_timestamp_seconds", "gauge", "When the totals began."},
};

static const Single of_daemon[] = {
    {"file_bytes", "cache_file_bytes", "gauge", "The size of the cache file."},
    {"evictions", "evictions_total", "counter", "Entries that this daemon evicted."},
    {"not_stored", "not_stored_total", "counter", "Results that this daemon could not keep."},
    {"damaged", "damaged_total", "counter", "Damage that this daemon found."},
    {"connections", "connections", "gauge", "Open connections."},
    {"dropped_connections", "dropped_connections_total", "counter",
     "Connections closed to make room."},
    {"jobs", "active_jobs", "gauge", "Jobs that are queued or running."},
};

/* The labels of each application that has counts. */
typedef struct Rows {
    size_t count;
    char *labels[COUNTS_MAX_APPLICATIONS + 1];
    const Counts *counts[COUNTS_MAX_APPLICATIONS + 1];
} Rows;

/* The format has no escape for most controls or bad UTF-8, and two names must not become one. */
static bool escape_label(FILE *stream, const Character *c)
{
    if (c->is_unprintable || c->code_point == '%')
        return text_write_bytes(stream, "%%%02X", c);
    return (c->code_point == '"' || c->code_point == '\\') && text_write_bytes(stream, "\\%c", c);
}

static char *label_of(const char *key, const char *name)
{
    char *label = NULL;
    size_t size = 0;
    FILE *stream = alloc_checked(open_memstream(&label, &size));
    fprintf(stream, "%s=\"", key);
    text_escape(stream, name, escape_label);
    fputc('"', stream);
    return alloc_checked(fclose(stream) == 0 ? label : NULL);
}

static void begin_family(const char *family, const char *type, const char *help)
{
    printf("# HELP spvcache_%s %s\n# TYPE spvcache_%s %s\n", family, help, family, type);
}

static void print_sample(const char *family, const char *labels, const char *more, uint64_t value)
{
    printf("spvcache_%s{%s%s} %" PRIu64 "\n", family, labels, more, value);
}

static void print_singles(ProtocolBytes statistics, const Single *singles, size_t count)
{
    for (const Single *each = singles; each < singles + count; each++) {
        ProtocolStat stat = counts_find(statistics, each->statistic);
        if (stat.name.size == 0)
            continue;
        begin_family(each->family, each->type, each->help);
        printf("spvcache_%s %" PRIu64 "\n", each->family, stat.number);
    }
}

static void print_counters(const Rows *rows)
{
    for (const Series *each = series; each < series + sizeof series / sizeof *series; each++) {
        if (each->help)
            begin_family(each->family, "counter", each->help);
        for (size_t i = 0; i < rows->count; i++)
            print_sample(each->family, rows->labels[i], each->label,
                         rows->counts[i]->counters[each->counter]);
    }
    begin_family("unchanged_total", "counter", "Replies that left a client with its original.");
    for (Reason reason = REASON_FIRST; reason < REASON_COUNT; reason++) {
        char *label = alloc_format(",reason=\"%s\"", counts_reason_label(reason));
        for (size_t i = 0; i < rows->count; i++)
            print_sample("unchanged_total", rows->labels[i], label,
                         rows->counts[i]->counters[counts_reason_counter(reason)]);
        free(label);
    }
}

static Label seconds_of(uint64_t nanoseconds)
{
    Label label;
    snprintf(label.text, sizeof label.text, "%" PRIu64 ".%09" PRIu64, nanoseconds / NANOSECONDS,
             nanoseconds % NANOSECONDS);
    return label;
}

static void print_histogram(const char *application, const Counts *counts, Latency latency)
{
    bool is_hit = latency == LATENCY_HIT;
    char *labels = alloc_format("%s,result=\"%s\"", application, is_hit ? "hit" : "miss");
    uint64_t count = 0;
    for (int i = 0; i < HISTOGRAM_BUCKETS; i++) {
        count += counts->latencies[latency].buckets[i];
        uint64_t limit = histogram_limit(i);
        if (limit >= LEAST_LIMIT && limit <= GREATEST_LIMIT && (limit & (limit - 1)) == 0)
            printf("spvcache_request_duration_seconds_bucket{%s,le=\"%s\"} %" PRIu64 "\n", labels,
                   seconds_of(limit).text, count);
    }
    print_sample("request_duration_seconds_bucket", labels, ",le=\"+Inf\"", count);
    printf("spvcache_request_duration_seconds_sum{%s} %s\n", labels,
           seconds_of(counts->counters[is_hit ? COUNTER_HIT_SUM_NS : COUNTER_MISS_SUM_NS]).text);
    print_sample("request_duration_seconds_count", labels, "", count);
    free(labels);
}

static void print_applications(ProtocolBytes statistics)
{
    CountsTable *table = alloc_array(1, sizeof *table);
    counts_read_table(table, statistics);
    Rows rows = {0};
    for (const CountsRow *row = table->rows; row <= &table->rows[COUNTS_MAX_APPLICATIONS]; row++) {
        if (!counts_are_empty(&row->counts)) {
            rows.labels[rows.count] = label_of("application", row->name);
            rows.counts[rows.count++] = &row->counts;
        }
    }
    print_counters(&rows);
    begin_family("request_duration_seconds", "histogram",
                 "Time in the daemon, of the requests that an application waited for.");
    for (size_t i = 0; i < rows.count; i++) {
        print_histogram(rows.labels[i], rows.counts[i], LATENCY_HIT);
        print_histogram(rows.labels[i], rows.counts[i], LATENCY_MISS);
        free(rows.labels[i]);
    }
    free(table);
}

static void print_game_sample(const char *family, const Game *game, const char *more,
                              const char *value)
{
    char *label = label_of("game", game->name);
    printf("spvcache_%s{%s,steam_id=\"%" PRIu32 "\"%s} %s\n", family, label, game->steam_id, more,
           value);
    free(label);
}

static void print_games(const History *history)
{
    begin_family("launches_total", "counter", "Launches by spvcache run.");
    for (size_t i = 0; i < history->count; i++)
        print_game_sample("launches_total", &history->games[i].game, "",
                          units_format_count(history->games[i].launches).text);
    for (size_t row = 0; row < sizeof game_series / sizeof *game_series; row++) {
        const Series *each = &game_series[row];
        if (each->help)
            begin_family(each->family, "counter", each->help);
        for (size_t i = 0; i < history->count; i++) {
            uint64_t value = history->games[i].total.of[each->counter];
            print_game_sample(each->family, &history->games[i].game, each->label,
                              record_counter_is_time(each->counter)
                                  ? seconds_of(value).text
                                  : units_format_count(value).text);
        }
    }
}

void stats_print_prometheus(const Snapshot *snapshot)
{
    print_games(&snapshot->history);
    begin_family("up", "gauge", "Whether a daemon answered.");
    printf("spvcache_up %d\n", snapshot->answered);
    if (snapshot->answered) {
        begin_family("storing", "gauge", "Whether the daemon can store results.");
        printf("spvcache_storing %d\n", counts_find(snapshot->current, "problem").text.size == 0);
    }
    print_singles(snapshot->totals, of_totals, sizeof of_totals / sizeof *of_totals);
    print_singles(snapshot->current, of_daemon, sizeof of_daemon / sizeof *of_daemon);
    print_applications(snapshot->totals);
}
