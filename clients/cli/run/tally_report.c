/* Adds up a tally, and prints the sums as a line of text or of JSON. */
#include "clients/cli/run/tally_report.h"

#include "clients/cli/common/json.h"
#include "clients/cli/common/text.h"
#include "clients/lib/spvcache.h"

#include <string.h>

typedef struct Sums {
    size_t shaders; /* distinct */
    size_t requests;
    size_t variants;
    size_t hits;
    size_t optimized;
    size_t unchanged;
    size_t unanswered;
    size_t fallbacks;
    uint64_t in_bytes;
    uint64_t out_bytes;
    double waited_seconds;
} Sums;

static void add_record(Sums *sums, const TallyRecord *record)
{
    bool optimized = record->status == SPVCACHE_OPTIMIZED;
    if (optimized)
        sums->optimized++;
    else if (record->status == SPVCACHE_UNCHANGED || record->status == SPVCACHE_INVALID)
        sums->unchanged++;
    else
        sums->unanswered++;
    sums->variants += record->kind == TALLY_VARIANT;
    sums->hits += (record->flags & SPVCACHE_HIT) != 0;
    sums->fallbacks += (record->flags & SPVCACHE_FALLBACK) != 0;
    sums->in_bytes += record->in_bytes;
    sums->out_bytes += optimized ? record->out_bytes : record->in_bytes;
    sums->waited_seconds += record->waited_microseconds / 1e6;
}

static Sums add_up(const Tally *tally)
{
    Sums sums = {.requests = tally->count};
    for (size_t i = 0; i < tally->count; i++) {
        const TallyRecord *record = &tally->records[i];
        sums.shaders += i == 0 || memcmp(record->hash, record[-1].hash, sizeof record->hash) != 0;
        add_record(&sums, record);
    }
    return sums;
}

static void print_json(const Sums *sums)
{
    JsonLine line = json_begin(stderr);
    json_count(&line, "shaders", sums->shaders);
    json_count(&line, "requests", sums->requests);
    json_count(&line, "variants", sums->variants);
    json_count(&line, "hits", sums->hits);
    json_count(&line, "optimized", sums->optimized);
    json_count(&line, "unchanged", sums->unchanged);
    json_count(&line, "unanswered", sums->unanswered);
    json_count(&line, "fallbacks", sums->fallbacks);
    json_count(&line, "in_bytes", sums->in_bytes);
    json_count(&line, "out_bytes", sums->out_bytes);
    json_difference(&line, "saved_bytes", (int64_t)sums->in_bytes - (int64_t)sums->out_bytes);
    json_seconds(&line, "waited_seconds", sums->waited_seconds);
    json_end(&line);
}

static void print_text(const Sums *sums)
{
    bool grew = sums->out_bytes > sums->in_bytes;
    Label change =
        text_size(grew ? sums->out_bytes - sums->in_bytes : sums->in_bytes - sums->out_bytes);
    text_complain("%zu shader%s seen in %zu request%s: %zu cache hit%s; %zu optimized, "
                  "%zu unchanged, %zu unanswered; %s%s saved of %s; %s spent waiting",
                  sums->shaders, text_plural(sums->shaders), sums->requests,
                  text_plural(sums->requests), sums->hits, text_plural(sums->hits), sums->optimized,
                  sums->unchanged, sums->unanswered, grew ? "-" : "", change.text,
                  text_size(sums->in_bytes).text, text_duration(sums->waited_seconds).text);
}

void tally_report(const Tally *tally, bool json)
{
    Sums sums = add_up(tally);
    if (json)
        print_json(&sums);
    else
        print_text(&sums);
}
