/* spvcache run */
#include "clients/cli/command.h"
#include "clients/cli/common/text.h"
#include "clients/cli/common/variables.h"
#include "clients/cli/run/layered.h"
#include "clients/cli/run/program.h"
#include "clients/cli/run/tally_report.h"

#include <signal.h>
#include <stdlib.h>

static _Noreturn void run_and_report(char *const *program, TallyFile *file, bool json)
{
    int status = program_run(program);
    signal(SIGPIPE, SIG_IGN); /* a report that nobody reads must not change the status */
    Counts counts = tally_file_end(file);
    tally_report(&counts, json);
    program_exit_like(status);
}

static ExitStatus run(const Options *options)
{
    /* These come first, so that they also count for the layer's own variables. */
    char *const *program = variables_assign(options->program);
    if (!*program) {
        text_complain("no program is given: spvcache run -- PROGRAM [ARGUMENT]...");
        return EXIT_USAGE;
    }
    if (options->app)
        setenv("SPVCACHE_APP", options->app, 1);

    if (!layered_is_disabled())
        layered_prepare();
    else if (options->report && !options->json)
        text_complain("the layer is off, because SPVCACHE_DISABLE is set");

    TallyFile file;
    if ((options->report || options->json) && tally_file_begin(&file))
        run_and_report(program, &file, options->json);
    /* With nothing to do afterwards, the surest way to pass everything on is to step aside. */
    program_become(program);
}

const Command command_run = {
    .name = "run",
    .summary = "launch a Vulkan program through the cache",
    .usage = {"[OPTION]... [--] [NAME=VALUE]... PROGRAM [ARGUMENT]..."},
    .description =
        "Run PROGRAM with the layer enabled, and keep the daemon up until it exits. The exit\n"
        "status is the program's. As a launch option in Steam: spvcache run -- %command%\n\n"
        "Example: spvcache run --report -- vkcube\n",
    .option_groups = OPTIONS_PROGRAM | OPTIONS_JSON,
    .run = run,
};
