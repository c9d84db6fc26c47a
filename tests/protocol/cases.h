/* The protocol suite's cases. */
#ifndef SPVCACHE_TESTS_PROTOCOL_CASES_H
#define SPVCACHE_TESTS_PROTOCOL_CASES_H

#include "protocol/protocol.h"
#include "tests/support/support.h"

/* A string literal's bytes, without the terminator that C adds. */
#define LITERAL(text) ((ProtocolBytes){text, sizeof(text) - 1})

#define assert_bytes(actual, expected)                                                             \
    do {                                                                                           \
        ck_assert_uint_eq((actual).size, (expected).size);                                         \
        ck_assert_mem_eq((actual).data, (expected).data, (expected).size);                         \
    } while (0)

TCase *frames_case(void);
TCase *options_case(void);
TCase *location_case(void);

#endif
