/* spvcache clear */
#include "clients/cli/command.h"
#include "clients/cli/common/text.h"
#include "clients/cli/daemon.h"
#include "clients/cli/warm/marks.h"
#include "clients/lib/control.h"

static ExitStatus run(const Options *options)
{
    (void)options;
    SpvcacheClient *client = daemon_open_client(DAEMON_PATIENT_MS);
    Attempt attempt;
    /* Only the daemon opens the cache, so clearing it needs one. */
    bool cleared = daemon_ensure(client, &attempt);
    if (cleared) {
        attempt = daemon_attempt(DAEMON_PATIENT_MS);
        cleared = control_order(client, PROTOCOL_CLEAR, &attempt);
    }
    spvcache_close(client);
    if (cleared)
        marks_prune(0); /* they have lapsed; this gives back their room */
    else
        text_complain("cannot clear the cache: %s", attempt.reason);
    return cleared ? EXIT_DONE : EXIT_FAILED;
}

const Command command_clear = {
    .name = "clear",
    .summary = "remove all your entries from the cache",
    .usage = {""},
    .description = "Remove all your entries from the cache. The daemon is started if need be.\n\n"
                   "Example: spvcache clear\n",
    .run = run,
};
