/* The totals on one screen. */
#include "tools/common/alloc.h"
#include "tools/common/daemon.h"
#include "tools/common/terminal.h"
#include "tools/common/text.h"
#include "tools/launches/report.h"
#include "tools/stats/views.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { LABEL_COLUMNS = 18, BAR_COLUMNS = 20, COLUMNS_FOR_BARS = 72 };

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
static void print_share(double part, Colour colour)
{
    printf("%5.1f%% ", 100 * part);
    if (!terminal_is_live(stdout) || terminal_columns(stdout) < COLUMNS_FOR_BARS)
        return;
    int filled = (int)(part * BAR_COLUMNS + 0.5);
    printf("[%s%.*s%s%*s] ", terminal_colour(stdout, colour), filled, "####################",
           terminal_colour(stdout, COLOUR_PLAIN), BAR_COLUMNS - filled, "");
}

static void start_gauge(const char *label, double part)
{
    printf("%-*s", LABEL_COLUMNS, label);
    print_share(part, COLOUR_PLAIN);
}

static void print_heading(const char *text)
{
    printf("%s%s%s\n", terminal_colour(stdout, COLOUR_BOLD), text,
           terminal_colour(stdout, COLOUR_PLAIN));
}

static void print_count(const char *label, uint64_t count)
{
    printf("%-*s%6" PRIu64 "\n", LABEL_COLUMNS, label, count);
}

static void print_pipeline_share(const char *label, const LaunchCounts *counts, TallyCounter part)
{
    start_gauge(label, share(counts->of[part], counts->of[TALLY_PIPELINES]));
    printf("%" PRIu64 "\n", counts->of[part]);
}

static void print_time(const char *label, uint64_t nanoseconds)
{
    printf("%-*s%9s\n", LABEL_COLUMNS - 3, label, text_duration((double)nanoseconds / 1e9).text);
}

static void print_games(const History *history, size_t most)
{
    print_heading("\n" LAUNCH_REPORT_HEADING "  launches  game");
    size_t count = 0;
    for (const GameRecord *each = history->games; each < history->games + history->count; each++) {
        if (each->launches == 0 || count++ >= most)
            continue;
        launch_report_print_columns(&each->total);
        printf("  %8" PRIu64 "  ", each->launches);
        launch_report_print_game(stdout, &each->game);
        putchar('\n');
    }
    if (count > most)
        printf("  and %zu more\n", count - most);
}

/* Returns whether there were any. */
static bool print_launches(const History *history, size_t most_games)
{
    GameRecord sum = history_sum(history);
    if (sum.launches == 0)
        return false;
    const LaunchCounts *counts = &sum.total;
    print_count("Launches", sum.launches);
    print_count("Pipelines", counts->of[TALLY_PIPELINES]);
    print_pipeline_share("  the driver had", counts, TALLY_DRIVER_HAD);
    print_pipeline_share("  compiled", counts, TALLY_COMPILED);
    if (counts->of[TALLY_LINKED] > 0)
        print_pipeline_share("  only linked", counts, TALLY_LINKED);
    if (counts->of[TALLY_NOT_ASKED] > 0)
        print_pipeline_share("  unknown", counts, TALLY_NOT_ASKED);
    print_pipeline_share("Preprocessed", counts, TALLY_PREPROCESSED);
    print_time("In the driver", counts->of[TALLY_DRIVER_NANOSECONDS]);
    print_time("Waiting for us", counts->of[TALLY_WAITED_NANOSECONDS]);
    print_games(history, most_games);
    return true;
}

static void print_period(ProtocolBytes statistics)
{
    Label since = text_date(counts_find(statistics, "since").number);
    char *text = alloc_format("The daemon, since %s", since.text);
    print_heading(text);
    free(text);
}

/* A hit may only repeat a request of the same launch, so no share of them is shown as a success. */
static void print_work(const Counts *counts)
{
    const uint64_t *of = counts->counters;
    print_count("Requests", of[COUNTER_HITS] + of[COUNTER_MISSES]);
    print_count("Shaders optimized", of[COUNTER_OPTIMIZED]);
}

/* The cap is on the compressed file, whose size only a running daemon tells, and not to all. */
static void print_cache(const Snapshot *snapshot)
{
    uint64_t cap = counts_find(snapshot->totals, "max_bytes").number;
    ProtocolStat file = counts_find(snapshot->current, "file_bytes");
    if (file.name.size > 0) {
        start_gauge("Cache on disk", share(file.number, cap));
        printf("%s of %s\n", text_size(file.number).text, text_size(cap).text);
    } else {
        printf("%-*sat most %s\n", LABEL_COLUMNS, "Cache on disk", text_size(cap).text);
    }
    printf("%-*s%6" PRIu64 " (%s before compression)\n", LABEL_COLUMNS, "Entries",
           counts_find(snapshot->totals, "entries").number,
           text_size(counts_find(snapshot->totals, "bytes").number).text);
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
    for (int i = COUNTER_FIRST_REASON; i < COUNTER_COUNT; i++)
        count += counts->counters[i];
    return count;
}

static void print_reasons(const Counts *counts)
{
    uint64_t all = count_unchanged(counts);
    if (all > 0)
        print_heading("\nLeft unchanged");
    for (Reason reason = REASON_FIRST; reason < REASON_COUNT; reason++) {
        uint64_t count = counts->counters[counts_reason_counter(reason)];
        if (count == 0)
            continue;
        printf("  %-*s", LABEL_COLUMNS - 2, counts_reason_label(reason));
        print_share(share(count, all), COLOUR_YELLOW);
        printf("%" PRIu64 "\n", count);
    }
}

/* The name comes last, where its width cannot disturb the columns. */
static void print_application(const CountsRow *row)
{
    const Counts *counts = &row->counts;
    uint64_t hits = counts->counters[COUNTER_HITS];
    uint64_t misses = counts->counters[COUNTER_MISSES];
    uint64_t median = histogram_percentile(&counts->latencies[LATENCY_HIT], 50);
    text_line("%9" PRIu64 " %9" PRIu64 " %9" PRIu64 " %10s  %s", hits + misses,
              counts->counters[COUNTER_OPTIMIZED], count_unchanged(counts),
              median ? time_text(median).text : "-", row->name[0] != '\0' ? row->name : "(others)");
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
            print_heading("\n Requests optimized unchanged median hit  application");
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
    printf("\n%sNothing is being stored:%s", terminal_colour(stdout, COLOUR_RED),
           terminal_colour(stdout, COLOUR_PLAIN));
    text_line(" %s", daemon_text(problem).text);
}

void stats_print_summary(const Snapshot *snapshot, size_t most_applications)
{
    ProtocolBytes statistics = snapshot->totals;
    bool has_launches = print_launches(&snapshot->history, most_applications);
    if (statistics.size == 0)
        return;
    if (has_launches)
        putchar('\n');
    Counts counts = {0};
    counts_read(&counts, statistics);
    print_period(statistics);
    print_work(&counts);
    print_cache(snapshot);
    print_latencies(&counts);
    print_reasons(&counts);
    print_applications(statistics, most_applications);
    print_problem(snapshot->current);
}
