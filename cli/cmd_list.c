/* spvcache list */
#include "base/text.h"
#include "cli/command.h"
#include "clients/lib/entries.h"
#include "tools/common/daemon.h"
#include "tools/entries/report.h"
#include "tools/entries/selection.h"

typedef struct Listing {
    bool json;
    uint64_t now;
    size_t count;
} Listing;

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

static ExitStatus run(const Options *options)
{
    SpvcacheClient *client = daemon_open_client(DAEMON_PATIENT_MS);
    ProtocolSelection selection = selection_from_options(options);
    Listing listing = {.json = options->json, .now = selection_now()};
    Attempt attempt;
    bool listed = daemon_ensure(client, &attempt);
    if (listed) {
        attempt = daemon_attempt(DAEMON_PATIENT_MS);
        listed = entries_ask_list(client, &selection, show, &listing, &attempt);
    }
    spvcache_close(client);
    if (!listed)
        text_complain("cannot list the cache: %s", attempt.reason);
    else if (listing.count == 0 && !options->json)
        text_complain(selection.filters ? "no entry matches" : "you have no entries in the cache");
    return listed ? EXIT_DONE : EXIT_FAILED;
}

const Command command_list = {
    .name = "list",
    .summary = "show your entries in the cache",
    .usage = {"[--app NAME] [--older-than TIME] [--hash HASH] [--json]"},
    .description =
        "Show your entries in the cache, one a line: the original's hash, what became of it, the\n"
        "sizes, the time since its last use, the application, and any options or reason. With the\n"
        "same filters, 'spvcache clear' removes what this shows. The daemon is started if need "
        "be.\n\n"
        "Example: spvcache list --older-than 30d\n",
    .option_groups = OPTIONS_SELECTION | OPTIONS_JSON,
    .run = run,
};
