/* The store suite's test cases. */
#ifndef SPVCACHE_TESTS_STORE_CASES_H
#define SPVCACHE_TESTS_STORE_CASES_H

#include "tests/support/store/fixture.h"

TCase *lookup_case(void);
TCase *eviction_case(void);
TCase *churn_case(void);
TCase *warm_up_case(void);
TCase *outdated_case(void);
TCase *selection_case(void);
TCase *recovery_case(void);
TCase *packing_case(void);
TCase *migration_case(void);

#endif
