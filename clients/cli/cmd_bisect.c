/* spvcache bisect */
#include "clients/cli/bisect_module.h"

const Command command_bisect = {
    .name = "bisect",
    .summary = "find the pass after which a fault shows",
    .usage = {"[OPTION]... IN [-- TEST [ARGUMENT]...]"},
    .description =
        "Find the first pass after which the fault shows, write the module before and after\n"
        "it, and print the --skip that avoids it. TEST gets a module's path as its last\n"
        "argument, and exits 0 if the fault shows. A module on which the optimizer itself\n"
        "fails needs no test.\n\n"
        "Example: spvcache bisect water.frag.spv -- ./shows-fault.sh\n",
    .option_groups = OPTIONS_TEST | OPTIONS_BISECT | OPTIONS_OPTIMIZER | OPTIONS_JSON,
    .run = bisect_module,
};
