/* spvcache export */
#include "cli/command.h"
#include "tools/transfer/export.h"

static ExitStatus run(const Options *options)
{
    return export_run(options) ? EXIT_DONE : EXIT_FAILED;
}

const Command command_export = {
    .name = "export",
    .summary = "write the cache's shaders to one file, for another machine",
    .usage = {"[OPTION]... FILE"},
    .description =
        "Write your cached shaders, the variants that were asked of them and your\n"
        "denials to FILE, for 'spvcache import'; - is standard output. An existing FILE\n"
        "must be an export, and is replaced whole or not at all, never by an empty one.\n"
        "The daemon is started if need be.\n\n"
        "Example: spvcache export shaders.spvcache\n",
    .option_groups = OPTIONS_TRANSFER | OPTIONS_JSON,
    .run = run,
};
