#include "tools/run/run.h"

#include "tools/common/executable.h"
#include "tools/common/text.h"
#include "tools/flatpak/flatpak.h"
#include "tools/launches/processes.h"
#include "tools/launches/report.h"
#include "tools/precompile/precompile.h"
#include "tools/precompile/readiness.h"
#include "tools/recordings/moves.h"
#include "tools/run/environment.h"
#include "tools/run/program.h"
#include "tools/run/sandbox.h"
#include "tools/spools/collect.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

/* The signals that would end this process become readable instead. */
static int catch_interruptions(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction action;
        if (sigaction(numbers[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&signals, numbers[i]);
    }
    sigprocmask(SIG_BLOCK, &signals, NULL);
    return signalfd(-1, &signals, SFD_CLOEXEC);
}

/* The program may be a stub that leaves the game running. */
static void await_other_processes(uint64_t launch_id, bool may_tell)
{
    int interruptions = catch_interruptions();
    for (ProcessWatch watch = processes_watch(launch_id, 0); processes_update(&watch);) {
        struct pollfd watched[] = {{interruptions, POLLIN, 0}, {watch.fd, POLLIN, 0}};
        if (poll(watched, 2, PROCESSES_TICK_MS) == 0 && may_tell) {
            text_complain("waiting for %s (%d), which the program has left running; Ctrl-C "
                          "reports now",
                          processes_name(watch.pid).text, (int)watch.pid);
            may_tell = false;
        }
        if (watched[0].revents)
            break;
    }
}

static void report(const ActiveLaunch *active, bool json)
{
    LaunchCounts counts = tally_file_counts_with_inner(&active->tally);
    if (!json) {
        launch_report_print(stderr, "spvcache: ", &counts);
        readiness_print(stderr, "spvcache: ", &active->game);
        return;
    }
    JsonLine line = json_begin(stderr);
    launch_report_add_all(&line, &counts);
    launch_report_add_game(&line, &active->game);
    readiness_add_json(&line, &active->game);
    json_end(&line);
}

/* Standard output is the program's, so the report goes to standard error. */
static _Noreturn void run_and_report(char *const *program, const ActiveLaunch *active, bool json)
{
    int status = program_run(program);
    signal(SIGPIPE, SIG_IGN); /* a report that nobody reads must not change the status */
    /* Whoever ended the program with a signal does not want to wait. */
    if (WIFEXITED(status))
        await_other_processes(active->launch.id, !json && isatty(STDERR_FILENO));
    SpoolCollector collector;
    if (collector_open(&collector, &active->game, active->launch.id))
        collector_close(&collector, false);
    report(active, json);
    program_exit_like(status);
}

static _Noreturn void run_uncounted(const RunSettings *run, char *const *program, const Game *game)
{
    if (run->json)
        run_and_report(program, &(ActiveLaunch){.game = *game}, true);
    program_become(program);
}

static bool is_found(const char *name)
{
    const char *problem;
    char *path = executable_find(name, &problem);
    bool found = path != NULL;
    free(path);
    return found;
}

static _Noreturn void run_without_layer(const RunSettings *run, char *const *program,
                                        const Game *game, const Settings *settings)
{
    bool tells = run->report && !run->json;
    if (tells && environment_disables_layer())
        text_complain("the layer is off, because SPVCACHE_DISABLE is set");
    else if (tells)
        text_complain("the layer is off, because of %s:%u", settings->file,
                      settings->values[SETTING_DISABLE].line);
    setenv("SPVCACHE_DISABLE", "1", 0); /* the user may have SPVCACHE=1 set for all programs */
    run_uncounted(run, program, game);
}

void run_launch(const RunSettings *run, char *const *program)
{
    if (run->app)
        setenv("SPVCACHE_APP", run->app, 1);
    Game game = game_identify(program);
    Settings settings;
    settings_load(&settings, &(SettingsRequest){.game = game.name, .steam_id = game.steam_id});
    if (settings.values[SETTING_DISABLE].number == SETTING_YES)
        run_without_layer(run, program, &game, &settings);
    if (!is_found(program[0])) /* a mistyped name is no game */
        run_uncounted(run, program, &game);

    recording_follow_move(&game);
    ActiveLaunch active = active_launch_begin(&game, flatpak_parse(program).application);
    environment_prepare(&settings, &active);
    if (run->precompile)
        precompile_before_launch(&game, run->json);
    program = sandbox_command(program, &active);
    if (run->report || run->json)
        run_and_report(program, &active, run->json);
    /* With nothing to do afterwards, the surest way to pass everything on is to step aside. */
    program_become(program);
}
