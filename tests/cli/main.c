/* The suite of the spvcache program. */
#include "tests/cli/cli.h"

int main(void)
{
    return test_main_side_by_side(
        "cli", TEST_CASES(run_stubs_case(), keeping_case(), verify_case(), bisect_case(),
                          run_daemon_case(), run_recording_case(), explain_case(), daemon_case(),
                          run_case(), last_case(), reduce_case(), deny_case(), stats_case(),
                          reduce_processes_case(), specialization_case(), unmet_case(),
                          entries_case(), outputs_case(), frozen_values_case(), run_signals_case(),
                          reports_case(), inputs_case(), usage_case()));
}
