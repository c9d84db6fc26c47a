/* Adds up a tally, and prints the sums as a line of text or of JSON. */
#include "clients/cli/run/tally_report.h"

#include "clients/cli/common/json.h"
#include "clients/cli/common/text.h"

static void print_json(const Counts *sums)
{
    JsonLine line = json_begin(stderr);
    json_count(&line, "shaders", sums->of[TALLY_SHADERS]);
    json_count(&line, "requests", sums->of[TALLY_REQUESTS]);
    json_count(&line, "variants", sums->of[TALLY_VARIANTS]);
    json_count(&line, "hits", sums->of[TALLY_HITS]);
    json_count(&line, "optimized", sums->of[TALLY_OPTIMIZED]);
    json_count(&line, "unchanged", sums->of[TALLY_UNCHANGED]);
    json_count(&line, "unanswered", sums->of[TALLY_UNANSWERED]);
    json_count(&line, "fallbacks", sums->of[TALLY_FALLBACKS]);
    json_count(&line, "in_bytes", sums->of[TALLY_IN_BYTES]);
    json_count(&line, "out_bytes", sums->of[TALLY_OUT_BYTES]);
    json_difference(&line, "saved_bytes",
                    (int64_t)sums->of[TALLY_IN_BYTES] - (int64_t)sums->of[TALLY_OUT_BYTES]);
    json_seconds(&line, "waited_seconds", sums->of[TALLY_WAITED_NANOSECONDS] / 1e9);
    json_end(&line);
}

static void print_text(const Counts *sums)
{
    bool grew = sums->of[TALLY_OUT_BYTES] > sums->of[TALLY_IN_BYTES];
    Label change = text_size(grew ? sums->of[TALLY_OUT_BYTES] - sums->of[TALLY_IN_BYTES]
                                  : sums->of[TALLY_IN_BYTES] - sums->of[TALLY_OUT_BYTES]);
    text_complain("%zu shader%s seen in %zu request%s: %zu cache hit%s; %zu optimized, "
                  "%zu unchanged, %zu unanswered; %s%s saved of %s; %s spent waiting",
                  sums->of[TALLY_SHADERS], text_plural(sums->of[TALLY_SHADERS]),
                  sums->of[TALLY_REQUESTS], text_plural(sums->of[TALLY_REQUESTS]),
                  sums->of[TALLY_HITS], text_plural(sums->of[TALLY_HITS]),
                  sums->of[TALLY_OPTIMIZED], sums->of[TALLY_UNCHANGED], sums->of[TALLY_UNANSWERED],
                  grew ? "-" : "", change.text, text_size(sums->of[TALLY_IN_BYTES]).text,
                  text_duration(sums->of[TALLY_WAITED_NANOSECONDS] / 1e9).text);
}

void tally_report(const Counts *counts, bool json)
{
    if (json)
        print_json(counts);
    else
        print_text(counts);
}
