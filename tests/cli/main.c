/*
 * The suite of the spvcache program. Its tests mostly wait, for a timeout or for a daemon to become
 * idle, so several cases run at once, each with a folder and a socket of its own.
 */
#include "tests/cli/cli.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* The longest come first. */
static TCase *(*const cases[])(void) = {
    run_stubs_case,
    keeping_case,
    verify_case,
    bisect_case,
    run_daemon_case,
    explain_case,
    daemon_case,
    run_case,
    last_case,
    reduce_case,
    deny_case,
    stats_case,
    reduce_processes_case,
    specialization_case,
    unmet_case,
    entries_case,
    outputs_case,
    frozen_values_case,
    run_signals_case,
    reports_case,
    inputs_case,
    usage_case,
};

enum { COUNT = sizeof cases / sizeof *cases, AT_ONCE = 4 };

static int run_in_turn(void)
{
    TCase *all[COUNT + 1] = {0};
    for (int i = 0; i < COUNT; i++)
        all[i] = cases[i]();
    return test_main("cli", all);
}

static bool next_case_passes(void)
{
    int status = 0;
    return wait(&status) > 0 && status == 0;
}

int main(void)
{
    if (getenv("CK_RUN_CASE"))
        return run_in_turn();
    bool passed = true;
    for (int i = 0; i < COUNT + AT_ONCE; i++) {
        if (i >= AT_ONCE)
            passed &= next_case_passes();
        if (i < COUNT && fork() == 0)
            return test_main("cli", TEST_CASES(cases[i]()));
    }
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
