/* spvcache warm. tools/warm/warm.h says how a run goes. */
#include "base/interrupts.h"
#include "cli/command.h"
#include "tools/warm/priority.h"
#include "tools/warm/warm.h"

static ExitStatus run(const Options *options)
{
    interrupts_install();
    priority_lower();
    Warm warm = {
        .options = options,
        .account = account_begin(options),
        .remote = remote_open(SPVCACHE_BACKGROUND | SPVCACHE_NO_CODE, WARM_TIMEOUT_MS,
                              priority_ensure_daemon),
    };
    warm.sources = sources_collect(options);
    warm.account.failed = warm.sources.failed;
    if (warm.sources.count > 1 || warm.sources.items->jobs.count > 0)
        warm_fill_cache(&warm);
    account_summarize(&warm.account, &warm.sources);

    account_release(&warm.account);
    foz_index_free(&warm.source_of);
    sources_release(&warm.sources);
    spvcache_close(warm.remote.client);
    return warm.account.failed ? EXIT_FAILED : EXIT_DONE;
}

const Command command_warm = {
    .name = "warm",
    .summary = "fill the cache from files, folders and Fossilize archives",
    .usage = {"[OPTION]... PATH...", "[OPTION]... --steam [APPID]..."},
    .description =
        "Have the daemon optimize and store shaders ahead of their use, making way\n"
        "for games. The daemon is started if need be. An archive gives what the layer\n"
        "will ask for. A file gives that too, and what 'get' will ask for. With options\n"
        "for the optimizer every module is stored, but not for the layer. What an\n"
        "earlier run did is skipped.\n\n"
        "Example: spvcache warm ~/games/quake/shaders\n",
    .option_groups = OPTIONS_INPUTS | OPTIONS_OPTIMIZER | OPTIONS_JSON | OPTIONS_WARM,
    .run = run,
};
