/* The program may be a stub that leaves the game running, so the report waits for that too. */
#include "tools/run/reported.h"

#include "base/text.h"
#include "tools/launches/processes.h"
#include "tools/launches/report.h"
#include "tools/run/program.h"

#include <poll.h>
#include <signal.h>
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

static void report(const Recording *recording, bool json)
{
    LaunchCounts counts = tally_file_counts_with_inner(&recording->tally);
    if (!json) {
        launch_report_print(stderr, "spvcache: ", &counts);
        return;
    }
    JsonLine line = json_begin(stderr);
    launch_report_add_all(&line, &counts);
    launch_report_add_game(&line, &recording->game);
    json_end(&line);
}

void reported_run(char *const *program, const Recording *recording, bool json)
{
    int status = program_run(program);
    signal(SIGPIPE, SIG_IGN); /* a report that nobody reads must not change the status */
    /* Whoever ended the program with a signal does not want to wait. */
    if (WIFEXITED(status))
        await_other_processes(recording->launch.id, !json && isatty(STDERR_FILENO));
    report(recording, json);
    program_exit_like(status);
}
