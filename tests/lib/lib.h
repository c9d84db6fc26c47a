/* What the library's tests share. */
#ifndef SPVCACHE_TESTS_LIB_LIB_H
#define SPVCACHE_TESTS_LIB_LIB_H

#include "clients/lib/spvcache.h"
#include "tests/support/support.h"

/* Long enough that only a fault makes it pass. */
enum { PATIENT_MS = 60000 };

SpvcacheClient *open_client(const char *socket_path, uint32_t timeout_ms);
SpvcacheRequest request_for(TestBytes module);

/* Asserts the status, and that the caller has its own module back with this in the reason. */
void assert_original(const SpvcacheResult *result, TestBytes module, SpvcacheStatus status,
                     const char *reason);
void assert_gets_original(SpvcacheClient *client, TestBytes module, SpvcacheStatus status,
                          const char *reason);

TCase *served_case(void);
TCase *faults_case(void);
TCase *interface_case(void);
TCase *stage_case(void);

#endif
