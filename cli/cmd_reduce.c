/* spvcache reduce */
#include "cli/command.h"
#include "tools/reduce/session.h"

static ExitStatus run(const Options *options)
{
    return reduction_command(options, (ReductionExtras){0}) ? EXIT_DONE : EXIT_FAILED;
}

const Command command_reduce = {
    .name = "reduce",
    .summary = "shrink a shader for as long as a test still shows its fault",
    .usage = {"[OPTION]... IN -o OUT -- TEST [ARGUMENT]..."},
    .description =
        "Make IN as small as possible. TEST gets the path of a candidate as its last argument,\n"
        "and exits 0 while the fault still shows. OUT always holds the best case so far, so\n"
        "Ctrl-C loses nothing.\n\n"
        "Example: spvcache reduce crash.spv -o small.spv -- ./still-crashes.sh\n",
    .option_groups = OPTIONS_TEST | OPTIONS_REDUCE | OPTIONS_JSON,
    .run = run,
};
