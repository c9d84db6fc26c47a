/* spvcache get */
#include "cli/command.h"
#include "tools/batch/remote.h"
#include "tools/common/daemon.h"

static ExitStatus run(const Options *options)
{
    Remote remote = remote_open(0, DAEMON_PATIENT_MS, daemon_ensure);
    ExitStatus status =
        batch_run(options, &(Processor){remote_process, &remote, .uses_cache = true});
    spvcache_close(remote.client);
    return status;
}

const Command command_get = {
    .name = "get",
    .summary = "optimize shaders through the daemon and its cache",
    .usage = {"[OPTION]... IN -o OUT", "[OPTION]... PATH... --out-dir DIR"},
    .description = "Get the same bytes as 'spvcache opt' from the daemon, starting it if need be.\n"
                   "If it cannot answer, the original is written, with a warning. That is an\n"
                   "error instead if there was something to strip or specialize.\n\n"
                   "Example: spvcache get blur.frag.spv -o blur.opt.spv\n",
    .option_groups = OPTIONS_INPUTS | OPTIONS_OUTPUTS | OPTIONS_OPTIMIZER | OPTIONS_JSON,
    .run = run,
};
