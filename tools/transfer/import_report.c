/* Problems go to standard error, with or without --json. */
#include "tools/transfer/import_report.h"

#include "base/hash.h"
#include "tools/common/alloc.h"
#include "tools/common/json.h"
#include "tools/common/path.h"
#include "tools/common/text.h"

#include <inttypes.h>
#include <stdlib.h>

/* Of losses, and of invalid entries. The summary counts all, and --json lists all. */
enum { MOST_SHOWN = 10 };

static const char *file_name(const ImportReport *report)
{
    return path_is_standard_stream(report->path) ? "standard input" : report->path;
}

static bool may_show(const ImportReport *report, uint64_t number, const char *what)
{
    if (number == MOST_SHOWN + 1)
        text_complain("%s: there is more %s, which only --json lists", file_name(report), what);
    return number <= MOST_SHOWN;
}

static void complain_of_loss(const char *name, const Loss *loss)
{
    if (loss->cut) {
        text_complain("%s is cut short or damaged from offset %" PRIu64
                      "; whatever followed is lost",
                      name, loss->offset);
        return;
    }
    char *place = loss->bytes == 0 ? alloc_format("a part is missing")
                                   : alloc_format("%" PRIu64 " bytes are damaged", loss->bytes);
    text_complain("%s: %s at offset %" PRIu64 "; entries lost: %" PRIu64 ", denials lost: %" PRIu64,
                  name, place, loss->offset, loss->count.entries, loss->count.denials);
    free(place);
}

static void add_loss_keys(JsonLine *line, const Loss *loss)
{
    json_count(line, "damaged_bytes", loss->bytes);
    json_count(line, "lost_entries", loss->count.entries);
    json_count(line, "lost_denials", loss->count.denials);
    json_bool(line, "cut", loss->cut);
}

void import_report_loss(void *context, const Loss *loss)
{
    ImportReport *report = context;
    report->lost.bytes += loss->bytes;
    report->lost.count.entries += loss->count.entries;
    report->lost.count.denials += loss->count.denials;
    report->lost.cut |= loss->cut;
    if (may_show(report, ++report->losses, "damage"))
        complain_of_loss(file_name(report), loss);
    if (!report->json)
        return;
    JsonLine line = json_begin(stdout);
    json_string(&line, "event", "damage");
    json_count(&line, "offset", loss->offset);
    add_loss_keys(&line, loss);
    json_end(&line);
}

static void report_invalid(ImportReport *report, const Query *query)
{
    const char *reason = query->result.reason;
    ProtocolHashText hash =
        protocol_hash_text(hash_code(query->request.code, query->request.size).bytes);
    if (may_show(report, report->entries[ENTRY_INVALID], "that is invalid"))
        text_complain("%s: an entry of shader %s is invalid: %s", file_name(report), hash.text,
                      reason);
    if (!report->json)
        return;
    JsonLine line = json_begin(stdout);
    json_string(&line, "event", "invalid");
    json_string(&line, "hash", hash.text);
    json_path(&line, "application", query->application);
    json_string(&line, "reason", reason);
    json_end(&line);
}

static EntryStatus status_of(const Query *query)
{
    if (query->result.status == SPVCACHE_INVALID)
        return ENTRY_INVALID;
    if (!query_is_done(query))
        return ENTRY_LEFT;
    if (query->result.flags & SPVCACHE_DENIED)
        return ENTRY_DENIED;
    return query->result.flags & SPVCACHE_HIT ? ENTRY_PRESENT : ENTRY_IMPORTED;
}

void import_report_entries(ImportReport *report, const Query *queries, size_t count)
{
    demand_add(&report->demand, demand_of(queries, count), 1);
    for (size_t i = 0; i < count; i++) {
        EntryStatus status = status_of(&queries[i]);
        report->entries[status]++;
        report->fallbacks += (queries[i].result.flags & SPVCACHE_FALLBACK) != 0;
        if (status == ENTRY_INVALID)
            report_invalid(report, &queries[i]);
    }
    if (report->progress.enabled) {
        char line[64];
        snprintf(line, sizeof line, "importing: %" PRIu64 " entries",
                 report->entries[ENTRY_IMPORTED] + report->entries[ENTRY_PRESENT]);
        progress_say(&report->progress, line);
    }
}

static bool is_whole(const ImportReport *report)
{
    return report->losses == 0 && report->entries[ENTRY_INVALID] == 0 &&
           !report->has_lost_pipelines;
}

static const struct {
    const char *key;
    const char *words;
} status_names[ENTRY_STATUS_COUNT] = {
    [ENTRY_IMPORTED] = {"imported", "imported"},
    [ENTRY_PRESENT] = {"present", "already in the cache"},
    [ENTRY_DENIED] = {"denied", "denied here"},
    [ENTRY_INVALID] = {"invalid", "invalid"},
    [ENTRY_LEFT] = {"left", "not stored"},
};

static const char *result_name(const ImportReport *report, const char *failure)
{
    if (report->needed_cap > 0)
        return "cache_full";
    if (failure)
        return "failed";
    return is_whole(report) ? "done" : "partial";
}

static void print_json(const ImportReport *report, const char *failure, uint64_t entries,
                       double seconds)
{
    JsonLine line = json_begin(stdout);
    json_string(&line, "event", "summary");
    json_path(&line, "file", report->path);
    json_string(&line, "result", result_name(report, failure));
    json_string(&line, "reason", failure ? failure : "");
    json_count(&line, "entries", entries);
    for (EntryStatus status = 0; status < ENTRY_STATUS_COUNT; status++)
        json_count(&line, status_names[status].key, report->entries[status]);
    json_count(&line, "fallbacks", report->fallbacks);
    json_count(&line, "denials", report->denials);
    json_count(&line, "denials_added", report->denials_added);
    json_count(&line, "denials_ignored", report->denials_ignored);
    pipeline_report_add_total(&report->pipelines, &line);
    add_loss_keys(&line, &report->lost);
    if (report->needed_cap > 0)
        json_count(&line, "needed_bytes", report->needed_cap);
    json_seconds(&line, "seconds", seconds);
    json_end(&line);
}

static void print_text(const ImportReport *report, uint64_t entries, double seconds)
{
    printf("%" PRIu64 " %s in %s", entries, entries == 1 ? "entry" : "entries",
           text_duration(seconds).text);
    const char *separator = ":";
    for (EntryStatus status = 0; status < ENTRY_STATUS_COUNT; status++) {
        if (report->entries[status] > 0) {
            printf("%s %" PRIu64 " %s", separator, report->entries[status],
                   status_names[status].words);
            separator = ",";
        }
    }
    if (report->lost.count.entries > 0)
        printf("; %" PRIu64 " more lost to damage", report->lost.count.entries);
    if (report->lost.cut)
        printf("; the file's end is lost");
    if (report->denials_added > 0)
        printf("; %" PRIu64 " denial%s added", report->denials_added,
               text_plural(report->denials_added));
    putchar('\n');
}

bool import_report_end(ImportReport *report, const char *failure)
{
    progress_hide(&report->progress);
    if (failure)
        text_complain("cannot import %s: %s", file_name(report), failure);
    if (report->denials_ignored > 0)
        text_complain("warning: %s denies %" PRIu64 " shader%s that this cache does not; "
                      "import it with --denials to follow that",
                      file_name(report), report->denials_ignored,
                      text_plural(report->denials_ignored));
    uint64_t entries = 0;
    for (EntryStatus status = 0; status < ENTRY_STATUS_COUNT; status++)
        entries += report->entries[status];
    double seconds = progress_clock() - report->progress.started;
    if (report->json)
        print_json(report, failure, entries, seconds);
    else if (entries > 0 ||
             (!failure && (report->denials > 0 || report->pipelines.total.recordings == 0)))
        print_text(report, entries, seconds);
    return !failure && is_whole(report);
}
