/* spvcache doctor */
#include "cli/command.h"
#include "tools/doctor/doctor.h"

static bool json;

static const Option options[] = {OPTION_JSON(&json), {0}};

static ExitStatus run(const Arguments *arguments)
{
    (void)arguments;
    return doctor_run(json) ? EXIT_DONE : EXIT_FAILED;
}

const Command command_doctor = {
    .name = "doctor",
    .summary = "check the installation, and say how to fix what is wrong",
    .usage = {"[--json]"},
    .description =
        "Check the settings, the socket, the versions, the cache and its disk, the 64-bit and\n"
        "32-bit layers, and Steam's container. Each problem comes with its fix, and makes the\n"
        "exit status 1. Nothing is changed, and no daemon is started.\n\n"
        "Example: spvcache doctor\n",
    .options = options,
    .main = run,
};
