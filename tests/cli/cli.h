/* The test cases of the spvcache program. */
#ifndef SPVCACHE_TESTS_CLI_CLI_H
#define SPVCACHE_TESTS_CLI_CLI_H

#include "tests/support/shell/shell.h"

TCase *usage_case(void);
TCase *inputs_case(void);
TCase *outputs_case(void);
TCase *reports_case(void);
TCase *daemon_case(void);
TCase *stats_case(void);
TCase *deny_case(void);
TCase *keeping_case(void);
TCase *entries_case(void);
TCase *specialization_case(void);
TCase *frozen_values_case(void);
TCase *unmet_case(void);
TCase *explain_case(void);
TCase *verify_case(void);
TCase *bisect_case(void);
TCase *reduce_case(void);
TCase *reduce_processes_case(void);
TCase *run_case(void);
TCase *run_signals_case(void);
TCase *run_daemon_case(void);
TCase *run_stubs_case(void);
TCase *run_recording_case(void);
TCase *last_case(void);

#endif
