/* spvcache get */
#include "clients/cli/command.h"
#include "clients/cli/daemon.h"
#include "clients/cli/remote.h"

static ExitStatus run(const Options *options)
{
    return remote_run(options, 0, DAEMON_PATIENT_MS);
}

const Command command_get = {
    .name = "get",
    .summary = "optimize shaders through the daemon and its cache",
    .usage = {"[OPTION]... IN -o OUT", "[OPTION]... PATH... --out-dir DIR"},
    .description = "Get the same bytes as 'spvcache opt' from the daemon, starting it if need be.\n"
                   "If it cannot answer, the original is written, with a warning.\n\n"
                   "Example: spvcache get blur.frag.spv -o blur.opt.spv\n",
    .option_groups = OPTIONS_INPUTS | OPTIONS_OUTPUTS | OPTIONS_OPTIMIZER | OPTIONS_JSON,
    .run = run,
};
