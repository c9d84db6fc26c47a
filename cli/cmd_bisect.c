/* spvcache bisect */
#include "tools/bisect/module.h"
#include "tools/bisect_run/hunt.h"

static ExitStatus run(const Options *options)
{
    return options->runs_program ? hunt_run(options) : bisect_module(options);
}

const Command command_bisect = {
    .name = "bisect",
    .summary = "find the pass or the shader behind a fault",
    .usage = {"[OPTION]... IN [-- TEST [ARGUMENT]...]",
              "--run [OPTION]... -- [NAME=VALUE]... PROGRAM [ARGUMENT]..."},
    .description =
        "Find the first pass after which the fault shows, write the module before and after\n"
        "it, and print the --skip that avoids it. TEST gets a module's path as its last\n"
        "argument, and exits 0 if the fault shows. A module on which the optimizer itself\n"
        "fails needs no test.\n\n"
        "With --run, run PROGRAM with ever fewer of its shaders optimized, down to the one that\n"
        "brings the fault. On a terminal you are asked each round; otherwise its exit status\n"
        "decides.\n\n"
        "Example: spvcache bisect water.frag.spv -- ./shows-fault.sh\n",
    .option_groups = OPTIONS_TEST | OPTIONS_BISECT | OPTIONS_OPTIMIZER | OPTIONS_JSON,
    .run = run,
};
