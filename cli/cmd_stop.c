/* spvcache stop */
#include "cli/command.h"
#include "tools/common/daemon.h"

static ExitStatus run(const Arguments *arguments)
{
    (void)arguments;
    return daemon_ask_to_stop() ? EXIT_DONE : EXIT_FAILED;
}

const Command command_stop = {
    .name = "stop",
    .summary = "stop the daemon",
    .usage = {""},
    .description = "Have the daemon finish and store what it has accepted, and wait until it has.\n"
                   "It is no error if none is running.\n\n"
                   "Example: spvcache stop\n",
    .main = run,
};
