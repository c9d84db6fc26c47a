/* All that an import says. Problems go to standard error, with or without --json. */
#include "base/alloc.h"
#include "base/hash.h"
#include "base/text.h"
#include "protocol/deny.h"
#include "tools/common/json.h"
#include "tools/transfer/import.h"

#include <inttypes.h>
#include <stdlib.h>

/* Of losses, and of invalid entries. The summary counts all, and --json lists all. */
enum { MOST_SHOWN = 10 };

static bool may_show(Import *import, uint64_t number, const char *what)
{
    progress_hide(&import->progress);
    if (number == MOST_SHOWN + 1)
        text_complain("%s: there is more %s, which only --json lists", import->name, what);
    return number <= MOST_SHOWN;
}

void import_report_trouble(Import *import, const char *reason)
{
    import->stopped = true;
    if (import->trouble)
        return;
    import->trouble = alloc_format("%s", reason);
    progress_hide(&import->progress);
    text_complain("cannot import %s: %s", import->name, reason);
}

static void tell_loss(const char *name, const Loss *loss)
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
    Import *import = context;
    import->lost.bytes += loss->bytes;
    import->lost.count.entries += loss->count.entries;
    import->lost.count.denials += loss->count.denials;
    import->lost.cut |= loss->cut;
    if (may_show(import, ++import->losses, "damage"))
        tell_loss(import->name, loss);
    if (!import->options->json)
        return;
    JsonLine line = json_begin(stdout);
    json_string(&line, "event", "damage");
    json_count(&line, "offset", loss->offset);
    add_loss_keys(&line, loss);
    json_end(&line);
}

void import_report_invalid(Import *import, ProtocolBytes module, const char *application,
                           const char *reason)
{
    ProtocolHashText hash = protocol_hash_text(hash_code(module.data, module.size).bytes);
    if (may_show(import, import->fates[FATE_INVALID], "that is invalid"))
        text_complain("%s: an entry of shader %s is invalid: %s", import->name, hash.text, reason);
    if (!import->options->json)
        return;
    JsonLine line = json_begin(stdout);
    json_string(&line, "event", "invalid");
    json_string(&line, "hash", hash.text);
    json_path(&line, "application", application);
    json_string(&line, "reason", reason);
    json_end(&line);
}

bool import_is_complete(const Import *import)
{
    return !import->trouble && import->losses == 0 && import->fates[FATE_INVALID] == 0;
}

static const struct {
    const char *key;
    const char *words;
} fate_names[FATE_COUNT] = {
    [FATE_IMPORTED] = {"imported", "imported"},
    [FATE_PRESENT] = {"present", "already in the cache"},
    [FATE_DENIED] = {"denied", "denied here"},
    [FATE_INVALID] = {"invalid", "invalid"},
    [FATE_LEFT] = {"left", "not stored"},
};

static const char *result_name(const Import *import)
{
    if (import->needed_cap > 0)
        return "cache_full";
    if (import->trouble)
        return "failed";
    return import_is_complete(import) ? "done" : "partial";
}

static void print_json(const Import *import, uint64_t entries, double seconds)
{
    JsonLine line = json_begin(stdout);
    json_string(&line, "event", "summary");
    json_path(&line, "file", import->options->paths[0]);
    json_string(&line, "result", result_name(import));
    json_string(&line, "reason", import->trouble ? import->trouble : "");
    json_count(&line, "entries", entries);
    for (Fate fate = 0; fate < FATE_COUNT; fate++)
        json_count(&line, fate_names[fate].key, import->fates[fate]);
    json_count(&line, "fallbacks", import->fallbacks);
    json_count(&line, "denials", import->denials);
    json_count(&line, "denials_added", import->denials_added);
    json_count(&line, "denials_ignored", import->denials_ignored);
    add_loss_keys(&line, &import->lost);
    if (import->needed_cap > 0)
        json_count(&line, "needed_bytes", import->needed_cap);
    json_seconds(&line, "seconds", seconds);
    json_end(&line);
}

static void print_text(const Import *import, uint64_t entries, double seconds)
{
    printf("%" PRIu64 " %s in %s", entries, entries == 1 ? "entry" : "entries",
           text_duration(seconds).text);
    const char *separator = ":";
    for (Fate fate = 0; fate < FATE_COUNT; fate++) {
        if (import->fates[fate] > 0) {
            printf("%s %" PRIu64 " %s", separator, import->fates[fate], fate_names[fate].words);
            separator = ",";
        }
    }
    if (import->lost.count.entries > 0)
        printf("; %" PRIu64 " more lost to damage", import->lost.count.entries);
    if (import->lost.cut)
        printf("; the file's end is lost");
    if (import->denials_added > 0)
        printf("; %" PRIu64 " denial%s added", import->denials_added,
               text_plural(import->denials_added));
    putchar('\n');
}

void import_report_summary(Import *import)
{
    progress_hide(&import->progress);
    if (import->denials_ignored > 0)
        text_complain("warning: %s denies %" PRIu64 " shader%s that this cache does not; "
                      "import it with --denials to follow that",
                      import->name, import->denials_ignored, text_plural(import->denials_ignored));
    uint64_t entries = 0;
    for (Fate fate = 0; fate < FATE_COUNT; fate++)
        entries += import->fates[fate];
    double seconds = progress_clock() - import->started;
    if (import->options->json)
        print_json(import, entries, seconds);
    else if (entries > 0 || !import->trouble)
        print_text(import, entries, seconds);
}
