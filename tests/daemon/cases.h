/* The daemon suite's test cases, and the helpers that they lend each other. */
#ifndef SPVCACHE_TESTS_DAEMON_CASES_H
#define SPVCACHE_TESTS_DAEMON_CASES_H

#include "tests/support/daemon/harness.h"

/* Flags with which no job's deadline passes, however long the test skips time. */
#define NO_JOB_DEADLINE "--job-timeout", "1d"

/* denials.c */

/* A request about the deny list that names the module by its hash alone. */
void denial_send(int fd, ProtocolType type, ProtocolBytes module);

/* entries.c */

ProtocolPage entries_page(int fd, ProtocolType type, ProtocolEntriesRequest request);
Reply entries_original(int fd, ProtocolTicket ticket);

TCase *serving_case(void);
TCase *variants_case(void);
TCase *streams_case(void);
TCase *load_case(void);
TCase *endurance_case(void);
TCase *workers_case(void);
TCase *sandbox_case(void);
TCase *kills_case(void);
TCase *damage_case(void);
TCase *lifecycle_case(void);
TCase *users_case(void);
TCase *warm_up_case(void);
TCase *redo_case(void);
TCase *applications_case(void);
TCase *counts_case(void);
TCase *denials_case(void);
TCase *entries_case(void);
TCase *systemd_case(void);
TCase *busy_poll_case(void);
TCase *throttle_case(void);

#endif
