/* spvcache run */
#include "base/text.h"
#include "cli/command.h"
#include "settings/settings.h"
#include "tools/common/variables.h"
#include "tools/run/layered.h"
#include "tools/run/program.h"
#include "tools/run/reported.h"

#include <stdlib.h>

static _Noreturn void start_without_layer(char *const *program, const Game *game,
                                          const Settings *settings, const Options *options)
{
    bool tells = options->report && !options->json;
    if (tells && layered_is_disabled())
        text_complain("the layer is off, because SPVCACHE_DISABLE is set");
    else if (tells)
        text_complain("the layer is off, because of %s:%u", settings->file,
                      settings->values[SETTING_DISABLE].line);
    setenv("SPVCACHE_DISABLE", "1", 0); /* the user may have SPVCACHE=1 set for all programs */
    if (options->json)
        reported_run(program, &(Recording){.game = *game}, true);
    program_become(program);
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

    Game game = game_identify(program);
    Settings settings;
    settings_load(&settings, &(SettingsRequest){.game = game.name, .steam_id = game.steam_id});
    if (settings.values[SETTING_DISABLE].number == SETTING_YES)
        start_without_layer(program, &game, &settings, options);

    Recording recording = recording_begin(&game);
    layered_prepare_launch(&settings, &recording);
    if (options->report || options->json)
        reported_run(program, &recording, options->json);
    /* With nothing to do afterwards, the surest way to pass everything on is to step aside. */
    program_become(program);
}

const Command command_run = {
    .name = "run",
    .summary = "launch a Vulkan program through the cache",
    .usage = {"[OPTION]... [--] [NAME=VALUE]... PROGRAM [ARGUMENT]..."},
    .description =
        "Run PROGRAM with the layer enabled, and keep the daemon up until it and all that it has\n"
        "started have exited. The exit status is the program's. 'spvcache last' shows afterwards\n"
        "how the launch went. As a launch option in Steam: spvcache run -- %command%\n\n"
        "Example: spvcache run --report -- vkcube\n",
    .option_groups = OPTIONS_PROGRAM | OPTIONS_JSON,
    .run = run,
};
