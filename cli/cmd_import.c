/* spvcache import */
#include "cli/command.h"
#include "tools/transfer/import.h"

static ExitStatus run(const Options *options)
{
    return import_run(options) ? EXIT_DONE : EXIT_FAILED;
}

const Command command_import = {
    .name = "import",
    .summary = "fill the cache from a file that export wrote",
    .usage = {"[OPTION]... FILE"},
    .description = "Have the daemon optimize and store the shaders and variants in FILE, in the\n"
                   "background; - is standard input. The daemon is started if need be. The file\n"
                   "holds no results, so it cannot change what any shader is answered with. From\n"
                   "a damaged file all that is whole is taken, and the exit status is 1.\n\n"
                   "Example: spvcache import shaders.spvcache\n",
    .option_groups = OPTIONS_TRANSFER | OPTIONS_IMPORT | OPTIONS_JSON,
    .run = run,
};
