#ifndef SPVCACHE_TESTS_RECORDING_CASES_H
#define SPVCACHE_TESTS_RECORDING_CASES_H

#include "tests/support/support.h"

TCase *schema_case(void);
TCase *round_trip_case(void);
TCase *encode_case(void);
TCase *ignored_case(void);
TCase *decode_case(void);

#endif
