/* spvcache clear */
#include "base/text.h"
#include "cli/command.h"
#include "clients/lib/control.h"
#include "clients/lib/entries.h"
#include "tools/common/daemon.h"
#include "tools/common/json.h"
#include "tools/entries/selection.h"
#include "tools/warm/marks.h"

#include <inttypes.h>
#include <unistd.h>

/* The daemon's reply has no count, so that is the one from just before. */
static bool clear_all(SpvcacheClient *client, uint64_t *removed, Attempt *attempt)
{
    uint64_t count = 0;
    bool cleared = daemon_count_entries(client, &count, attempt) &&
                   control_order(client, PROTOCOL_CLEAR, attempt);
    *removed = cleared ? count : 0;
    return cleared;
}

static void report(uint64_t removed, bool json)
{
    if (json) {
        JsonLine line = json_begin(stdout);
        json_count(&line, "removed", removed);
        json_end(&line);
    } else {
        printf("removed %" PRIu64 " %s\n", removed, removed == 1 ? "entry" : "entries");
    }
}

static ExitStatus run(const Options *options)
{
    SpvcacheClient *client = daemon_open_client(DAEMON_PATIENT_MS);
    ProtocolSelection selection = selection_from_options(options);
    uint64_t removed = 0;
    Attempt attempt;
    /* Only the daemon opens the cache, so clearing it needs one. */
    bool cleared = daemon_ensure(client, &attempt);
    if (cleared) {
        attempt = daemon_attempt(DAEMON_PATIENT_MS);
        cleared = selection.filters ? entries_ask_removal(client, &selection, &removed, &attempt)
                                    : clear_all(client, &removed, &attempt);
    }
    spvcache_close(client);
    if (removed > 0 || (cleared && !selection.filters))
        marks_prune(0); /* they have lapsed; this gives back their room */
    /* Scripts can rely on a bare `clear` to print nothing. */
    if ((cleared || removed > 0) && (selection.filters || options->json || isatty(STDOUT_FILENO)))
        report(removed, options->json);
    if (!cleared)
        text_complain("cannot clear the cache: %s", attempt.reason);
    return cleared ? EXIT_DONE : EXIT_FAILED;
}

const Command command_clear = {
    .name = "clear",
    .summary = "remove your entries from the cache, all or some",
    .usage = {"[--app NAME] [--older-than TIME] [--hash HASH] [--json]"},
    .description =
        "Remove all your entries from the cache, or those that pass every filter given. With the\n"
        "same filters, 'spvcache list' shows what would go. The daemon is started if need be.\n\n"
        "Example: spvcache clear --older-than 30d\n",
    .option_groups = OPTIONS_SELECTION | OPTIONS_JSON,
    .run = run,
};
