/* spvcache opt */
#include "cli/command.h"
#include "tools/batch/local.h"

static ExitStatus run(const Options *options)
{
    return batch_run(options, &(Processor){.process = local_process});
}

const Command command_opt = {
    .name = "opt",
    .summary = "optimize shaders in this process, without the daemon or the cache",
    .usage = {"[OPTION]... IN -o OUT", "[OPTION]... PATH... --out-dir DIR"},
    .description = "Optimize SPIR-V files, or all those under a folder. - is standard input.\n\n"
                   "Example: spvcache opt shaders --out-dir build/shaders\n",
    .option_groups = OPTIONS_INPUTS | OPTIONS_OUTPUTS | OPTIONS_OPTIMIZER | OPTIONS_JSON,
    .run = run,
};
