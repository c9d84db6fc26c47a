/* spvcache warm */
#include "clients/cli/command.h"
#include "clients/cli/remote.h"
#include "clients/lib/spvcache.h"

/* At idle priority, a job can wait long for a core. */
enum { WARM_TIMEOUT_MS = 10 * 60 * 1000 };

static ExitStatus run(const Options *options)
{
    return remote_run(options, SPVCACHE_BACKGROUND | SPVCACHE_NO_CODE, WARM_TIMEOUT_MS);
}

const Command command_warm = {
    .name = "warm",
    .summary = "fill the cache from files and folders",
    .usage = {"[OPTION]... PATH..."},
    .description = "Have the daemon optimize and store shaders ahead of their use, at idle\n"
                   "priority. The daemon is started if need be.\n\n"
                   "Example: spvcache warm ~/games/quake/shaders\n",
    .option_groups = OPTIONS_INPUTS | OPTIONS_OPTIMIZER | OPTIONS_JSON,
    .run = run,
};
