/* spvcache stop */
#include "base/text.h"
#include "cli/command.h"
#include "clients/lib/control.h"
#include "tools/common/daemon.h"

static ExitStatus run(const Options *options)
{
    (void)options;
    SpvcacheClient *client = daemon_open_client(DAEMON_PATIENT_MS);
    Attempt attempt = daemon_attempt(DAEMON_BRIEF_MS);
    /* Ask something quick first: a frozen daemon should not get the time that stopping needs. */
    bool stopped = control_stats(client, NULL, NULL, &attempt);
    if (stopped) {
        attempt = daemon_attempt(DAEMON_PATIENT_MS);
        stopped = control_order(client, PROTOCOL_STOP, &attempt);
    }
    spvcache_close(client);
    if (!stopped)
        text_complain("%s", attempt.reason);
    return stopped || attempt.status == SPVCACHE_UNAVAILABLE ? EXIT_DONE : EXIT_FAILED;
}

const Command command_stop = {
    .name = "stop",
    .summary = "stop the daemon",
    .usage = {""},
    .description = "Have the daemon finish and store what it has accepted, and wait until it has.\n"
                   "It is no error if none is running.\n\n"
                   "Example: spvcache stop\n",
    .run = run,
};
