#include "tools/entries/entries.h"

#include "clients/lib/control.h"
#include "clients/lib/entries.h"
#include "tools/common/daemon.h"
#include "tools/common/json.h"
#include "tools/common/text.h"
#include "tools/entries/report.h"
#include "tools/warm/marks.h"

#include <inttypes.h>
#include <time.h>
#include <unistd.h>

enum { NANOSECONDS_PER_MS = 1000000 };

typedef struct Listing {
    bool json;
    uint64_t now;
    size_t count;
} Listing;

/* Since 1970, as entries have them. */
static uint64_t nanoseconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (uint64_t)now.tv_sec * 1000 * NANOSECONDS_PER_MS + (uint64_t)now.tv_nsec;
}

/* An age becomes a point in time here, once, so that every page goes by the same one. */
static ProtocolSelection select_entries(const EntriesSettings *settings)
{
    ProtocolSelection selection = {
        .filters = (settings->application ? PROTOCOL_BY_APPLICATION : 0) |
                   (settings->hash ? PROTOCOL_BY_HASH : 0) |
                   (settings->has_age ? PROTOCOL_BY_LAST_USE : 0),
        .application = protocol_text(settings->application),
    };
    if (settings->hash)
        protocol_read_hash(settings->hash, &selection.hash);
    uint64_t now = nanoseconds_now();
    if (settings->has_age && settings->age_ms <= now / NANOSECONDS_PER_MS)
        selection.used_before = now - settings->age_ms * NANOSECONDS_PER_MS;
    return selection;
}

static bool show(void *context, const ProtocolEntry *entry)
{
    Listing *listing = context;
    if (listing->count++ == 0 && !listing->json)
        entry_report_heading();
    if (listing->json)
        entry_report_json(entry);
    else
        entry_report_row(entry, listing->now);
    return !ferror(stdout) || text_flush_output() == 0;
}

bool entries_list(const EntriesSettings *settings)
{
    static char buffer[64 << 10];
    if (!isatty(STDOUT_FILENO))
        setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    SpvcacheClient *client = daemon_open_client(DAEMON_PATIENT_MS);
    ProtocolSelection selection = select_entries(settings);
    Listing listing = {.json = settings->json, .now = nanoseconds_now()};
    Attempt attempt;
    bool listed = daemon_ensure(client, &attempt) &&
                  entries_ask_list(client, &selection, show, &listing, &attempt);
    spvcache_close(client);
    if (listed && listing.count == 0 && !settings->json)
        text_complain(selection.filters ? "no entry matches" : "you have no entries in the cache");
    return listed || text_complain("cannot list the cache: %s", attempt.reason);
}

/* The daemon's reply has no count, so that is the one from just before. */
static bool clear_all(SpvcacheClient *client, uint64_t *removed, Attempt *attempt)
{
    uint64_t count = 0;
    bool cleared = daemon_count_entries(client, &count, attempt) &&
                   control_order(client, PROTOCOL_CLEAR, attempt);
    *removed = cleared ? count : 0;
    return cleared;
}

static void report_removal(uint64_t removed, bool json)
{
    if (json) {
        JsonLine line = json_begin(stdout);
        json_count(&line, "removed", removed);
        json_end(&line);
    } else {
        printf("removed %" PRIu64 " %s\n", removed, removed == 1 ? "entry" : "entries");
    }
}

bool entries_clear(const EntriesSettings *settings)
{
    SpvcacheClient *client = daemon_open_client(DAEMON_PATIENT_MS);
    ProtocolSelection selection = select_entries(settings);
    uint64_t removed = 0;
    Attempt attempt;
    bool cleared = daemon_ensure(client, &attempt) &&
                   (selection.filters ? entries_ask_removal(client, &selection, &removed, &attempt)
                                      : clear_all(client, &removed, &attempt));
    spvcache_close(client);
    if (removed > 0 || (cleared && !selection.filters))
        marks_prune(0); /* they have lapsed; this gives back their room */
    /* Scripts can rely on a bare `clear` to print nothing. */
    if ((cleared || removed > 0) && (selection.filters || settings->json || isatty(STDOUT_FILENO)))
        report_removal(removed, settings->json);
    return cleared || text_complain("cannot clear the cache: %s", attempt.reason);
}
