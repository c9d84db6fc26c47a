/* Every statistic by its name, as lines or as JSON. */
#include "tools/common/daemon.h"
#include "tools/common/json.h"
#include "tools/common/text.h"
#include "tools/launches/report.h"
#include "tools/stats/views.h"

#include <inttypes.h>
#include <string.h>

enum { NAME_COLUMNS = 32, NUMBER_COLUMNS = 11 };

/* What the lines show of each application. JSON has all. */
static const char *const columns[] = {"hits", "misses", "optimized", "unchanged"};

static double hit_rate_of(ProtocolBytes statistics)
{
    double hits = (double)counts_find(statistics, "hits").number;
    return hits > 0 ? hits / (hits + (double)counts_find(statistics, "misses").number) : 0;
}

static bool is_application(const ProtocolStat *stat)
{
    return stat->row.data && protocol_is_text(stat->name, "applications");
}

/* These come with the totals, but are not sums over time. */
static bool is_size_of_cache(const ProtocolStat *stat)
{
    return protocol_is_text(stat->name, "entries") || protocol_is_text(stat->name, "bytes") ||
           protocol_is_text(stat->name, "max_bytes");
}

static Label number_text(const char *name, uint64_t number)
{
    static const char *const sizes[] = {"in_bytes",  "out_bytes",  "bytes_saved",   "bytes",
                                        "max_bytes", "file_bytes", "buffered_bytes"};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        if (strcmp(name, sizes[i]) == 0)
            return text_size(number);
    Label label;
    snprintf(label.text, sizeof label.text, "%" PRIu64, number);
    return label;
}

static void print_line(const char *prefix, const char *name, const char *value)
{
    text_line("%s%-*s %s", prefix, NAME_COLUMNS - 1 - (int)strlen(prefix), name, value);
}

/* The size of the cache never takes the prefix, and is left out unless `with_cache`. */
static void print_lines(ProtocolBytes statistics, const char *prefix, bool with_cache)
{
    if (statistics.size == 0)
        return;
    Label rate;
    snprintf(rate.text, sizeof rate.text, "%.1f%%", 100 * hit_rate_of(statistics));
    print_line(prefix, "hit_rate", rate.text);
    for (ProtocolStat stat; protocol_next_stat(&statistics, &stat);) {
        if (stat.row.data || (is_size_of_cache(&stat) && !with_cache))
            continue;
        DaemonText name = daemon_text(stat.name);
        print_line(is_size_of_cache(&stat) ? "" : prefix, name.text,
                   stat.is_text ? daemon_text(stat.text).text
                                : number_text(name.text, stat.number).text);
    }
}

/* The name comes last, where its width cannot disturb the columns. */
static void print_table(ProtocolBytes statistics, const char *title)
{
    enum { COUNT = sizeof columns / sizeof *columns };
    bool first = true;
    for (ProtocolStat stat; protocol_next_stat(&statistics, &stat);) {
        if (!is_application(&stat))
            continue;
        if (first) {
            putchar('\n');
            for (size_t i = 0; i < COUNT; i++)
                printf("%*s ", NUMBER_COLUMNS, columns[i]);
            printf(" %s\n", title);
        }
        first = false;
        for (size_t i = 0; i < COUNT; i++)
            printf("%*" PRIu64 " ", NUMBER_COLUMNS, counts_find(stat.row, columns[i]).number);
        ProtocolBytes name = counts_find(stat.row, "name").text;
        text_line(" %s", name.size > 0 ? daemon_text(name).text : "(others)");
    }
}

static void print_launch_lines(const History *history)
{
    GameRecord sum = history_sum(history);
    if (sum.launches == 0)
        return;
    print_line("", "launches", number_text("launches", sum.launches).text);
    for (TallyCounter i = 0; i < LAUNCH_REPORT_PIPELINE_COUNTERS; i++) {
        Label value = number_text(record_counter_name(i), sum.total.of[i]);
        if (record_counter_is_time(i))
            snprintf(value.text, sizeof value.text, "%.3f", (double)sum.total.of[i] / 1e9);
        print_line("", record_counter_name(i), value.text);
    }
}

void stats_print_list(const Snapshot *snapshot)
{
    print_launch_lines(&snapshot->history);
    print_lines(snapshot->current, "", true);
    print_lines(snapshot->totals, "total_", !snapshot->answered);
    print_table(snapshot->current, "application");
    print_table(snapshot->totals, "application, in total");
}

static void print_members(JsonLine *object, ProtocolBytes statistics, bool with_cache)
{
    double rate = hit_rate_of(statistics);
    for (ProtocolStat stat; protocol_next_stat(&statistics, &stat);) {
        if (stat.is_text)
            json_path(object, daemon_text(stat.name).text, daemon_text(stat.text).text);
        else if (!stat.row.data && (with_cache || !is_size_of_cache(&stat)))
            json_count(object, daemon_text(stat.name).text, stat.number);
    }
    json_fraction(object, "hit_rate", rate);
}

static void print_applications(JsonLine *object, ProtocolBytes statistics)
{
    JsonObjects rows = json_objects_begin(object, "applications");
    for (ProtocolStat stat; protocol_next_stat(&statistics, &stat);) {
        if (!is_application(&stat))
            continue;
        JsonLine row = json_objects_add(&rows);
        print_members(&row, stat.row, true);
    }
    json_objects_end(&rows);
}

static void print_launch_members(JsonLine *object, const GameRecord *record)
{
    json_count(object, "launches", record->launches);
    launch_report_add_pipelines(object, &record->total);
}

static void print_games(JsonLine *object, const History *history)
{
    JsonObjects rows = json_objects_begin(object, "games");
    for (size_t i = 0; i < history->count; i++) {
        if (history->games[i].launches == 0)
            continue;
        JsonLine row = json_objects_add(&rows);
        launch_report_add_game(&row, &history->games[i].game);
        print_launch_members(&row, &history->games[i]);
    }
    json_objects_end(&rows);
}

void stats_print_json(const Snapshot *snapshot)
{
    if (!snapshot->answered)
        return;
    JsonLine line = json_begin(stdout);
    GameRecord sum = history_sum(&snapshot->history);
    print_launch_members(&line, &sum);
    print_games(&line, &snapshot->history);
    print_members(&line, snapshot->current, true);
    print_applications(&line, snapshot->current);
    json_key(&line, "totals");
    JsonLine totals = json_begin(stdout);
    print_members(&totals, snapshot->totals, false);
    print_applications(&totals, snapshot->totals);
    putchar('}');
    json_end(&line);
}
