/* The totals on one screen. */
#include "clients/cli/common/alloc.h"
#include "clients/cli/common/terminal.h"
#include "clients/cli/common/text.h"
#include "clients/cli/stats/views.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { LABEL_COLUMNS = 18, BAR_COLUMNS = 20, SHORT_BAR_COLUMNS = 10, COLUMNS_FOR_BARS = 72 };

static double share(uint64_t part, uint64_t whole)
{
    return part >= whole ? part > 0 : (double)part / (double)whole;
}

/* Unlike text_duration, it goes down to a hit's few microseconds. */
static Label time_text(uint64_t nanoseconds)
{
    if (nanoseconds >= 1000000)
        return text_duration((double)nanoseconds / 1e9);
    Label label;
    snprintf(label.text, sizeof label.text, "%.1f us", (double)nanoseconds / 1e3);
    return label;
}

/* The bar is left out where it would make lines wrap. */
static void print_share(double part, int columns, Colour colour)
{
    printf("%5.1f%% ", 100 * part);
    if (!terminal_is_live(stdout) || terminal_columns(stdout) < COLUMNS_FOR_BARS)
        return;
    int filled = (int)(part * columns + 0.5);
    printf("[%s%.*s%s%*s] ", terminal_colour(stdout, colour), filled, "####################",
           terminal_colour(stdout, COLOUR_PLAIN), columns - filled, "");
}

static void start_gauge(const char *label, double part, Colour colour)
{
    printf("%-*s", LABEL_COLUMNS, label);
    print_share(part, BAR_COLUMNS, colour);
}

static void print_heading(const char *text)
{
    printf("%s%s%s\n", terminal_colour(stdout, COLOUR_BOLD), text,
           terminal_colour(stdout, COLOUR_PLAIN));
}

static void print_period(ProtocolBytes statistics)
{
    time_t since = (time_t)counts_find(statistics, "since").number;
    struct tm local;
    char text[64];
    bool known = since > 0 && localtime_r(&since, &local) &&
                 strftime(text, sizeof text, "Since %Y-%m-%d %H:%M", &local) > 0;
    print_heading(known ? text : "Since the daemon started");
}

static void print_gauges(ProtocolBytes statistics, const Counts *counts)
{
    uint64_t hits = counts->counters[COUNTER_HITS];
    uint64_t misses = counts->counters[COUNTER_MISSES];
    start_gauge("Hit rate", stats_hit_rate(hits, misses), COLOUR_GREEN);
    printf("%" PRIu64 " of %" PRIu64 "\n", hits, hits + misses);

    uint64_t saved = counts_bytes_saved(counts);
    uint64_t in = counts->counters[COUNTER_IN_BYTES];
    start_gauge("Bytes saved", share(saved, in), COLOUR_GREEN);
    printf("%s of %s\n", text_size(saved).text, text_size(in).text);

    uint64_t bytes = counts_find(statistics, "bytes").number;
    uint64_t cap = counts_find(statistics, "max_bytes").number;
    start_gauge("Cache size", share(bytes, cap), COLOUR_PLAIN);
    printf("%s of %s\n", text_size(bytes).text, text_size(cap).text);
}

/* The cap is on the file, which is larger than what it holds. Not every user is told its size. */
static void print_file(ProtocolBytes current)
{
    ProtocolStat file = counts_find(current, "file_bytes");
    uint64_t cap = counts_find(current, "max_bytes").number;
    if (file.name.size > 0) {
        start_gauge("  on disk", share(file.number, cap), COLOUR_PLAIN);
        printf("%s of %s\n", text_size(file.number).text, text_size(cap).text);
    }
}

static void print_latencies(const Counts *counts)
{
    static const char *const labels[] = {[LATENCY_HIT] = "hit", [LATENCY_MISS] = "miss"};
    bool first = true;
    for (int i = 0; i < LATENCY_COUNT; i++) {
        const Histogram *histogram = &counts->latencies[i];
        if (histogram_count(histogram) == 0)
            continue;
        if (first)
            print_heading("\nLatency               median       90%       99%");
        first = false;
        printf("  %-*s%10s%10s%10s\n", LABEL_COLUMNS - 2, labels[i],
               time_text(histogram_percentile(histogram, 50)).text,
               time_text(histogram_percentile(histogram, 90)).text,
               time_text(histogram_percentile(histogram, 99)).text);
    }
}

static uint64_t count_unchanged(const Counts *counts)
{
    uint64_t count = 0;
    for (int i = REASON_FIRST; i < COUNTER_COUNT; i++)
        count += counts->counters[i];
    return count;
}

static void print_reasons(const Counts *counts)
{
    uint64_t all = count_unchanged(counts);
    if (all > 0)
        print_heading("\nLeft unchanged");
    for (int i = REASON_FIRST; i < COUNTER_COUNT; i++) {
        if (counts->counters[i] == 0)
            continue;
        printf("  %-*s", LABEL_COLUMNS - 2, counts_name((Counter)i) + strlen(COUNTS_REASON_PREFIX));
        print_share(share(counts->counters[i], all), BAR_COLUMNS, COLOUR_YELLOW);
        printf("%" PRIu64 "\n", counts->counters[i]);
    }
}

/* The name comes last, where its width cannot disturb the columns. */
static void print_application(const CountsRow *row)
{
    const Counts *counts = &row->counts;
    uint64_t hits = counts->counters[COUNTER_HITS];
    uint64_t misses = counts->counters[COUNTER_MISSES];
    uint64_t median = histogram_percentile(&counts->latencies[LATENCY_HIT], 50);
    printf("%9" PRIu64 " %9" PRIu64 " %10s %10s  ", hits + misses, count_unchanged(counts),
           text_size(counts_bytes_saved(counts)).text, median ? time_text(median).text : "-");
    print_share(stats_hit_rate(hits, misses), SHORT_BAR_COLUMNS, COLOUR_GREEN);
    text_write(stdout, row->name[0] != '\0' ? row->name : "(others)");
    putchar('\n');
}

static void print_applications(ProtocolBytes statistics, size_t most)
{
    CountsTable *table = alloc_array(1, sizeof *table);
    counts_read_table(table, statistics);
    size_t count = 0;
    for (int i = 0; i <= COUNTS_MAX_APPLICATIONS; i++) {
        if (counts_are_empty(&table->rows[i].counts))
            continue;
        if (count == 0)
            print_heading("\n Requests unchanged      saved median hit  hit rate by application");
        if (count++ < most)
            print_application(&table->rows[i]);
    }
    if (count > most)
        printf("  and %zu more\n", count - most);
    free(table);
}

static void print_problem(ProtocolBytes current)
{
    ProtocolBytes problem = counts_find(current, "problem").text;
    if (problem.size == 0)
        return;
    char *text = alloc_text(problem.data, problem.size);
    printf("\n%sNothing is being stored:%s ", terminal_colour(stdout, COLOUR_RED),
           terminal_colour(stdout, COLOUR_PLAIN));
    text_write(stdout, text);
    putchar('\n');
    free(text);
}

void stats_print_summary(const Snapshot *snapshot, size_t most_applications)
{
    ProtocolBytes statistics = snapshot_longest(snapshot);
    if (statistics.size == 0)
        return;
    Counts counts = {0};
    counts_read(&counts, statistics);
    print_period(statistics);
    print_gauges(statistics, &counts);
    print_file(snapshot->current);
    printf("%-*s%6" PRIu64 "\n", LABEL_COLUMNS, "Entries",
           counts_find(statistics, "entries").number);
    print_latencies(&counts);
    print_reasons(&counts);
    print_applications(statistics, most_applications);
    print_problem(snapshot->current);
}
