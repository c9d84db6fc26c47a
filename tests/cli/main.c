/* The suite of the spvcache program. */
#include "tests/cli/cli.h"

int main(void)
{
    return test_main("cli", TEST_CASES(usage_case(), inputs_case(), outputs_case(), reports_case(),
                                       daemon_case(), stats_case(), deny_case(), keeping_case(),
                                       entries_case(), specialization_case(), frozen_values_case(),
                                       unmet_case(), explain_case(), verify_case(), bisect_case(),
                                       reduce_case(), reduce_processes_case(), run_case(),
                                       run_signals_case(), run_daemon_case(), run_stubs_case(),
                                       last_case()));
}
