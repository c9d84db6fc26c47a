/* Seeded rounds of questions to a daemon that may die before it answers. */
#ifndef SPVCACHE_TESTS_DAEMON_FAULT_ROUNDS_H
#define SPVCACHE_TESTS_DAEMON_FAULT_ROUNDS_H

#include "tests/daemon/cases.h"
#include "tests/support/rng.h"

#define FLAGS(max_size) TEST_ARGS("--workers", "1", "--max-size", max_size)

/* A full round is many tests, since each keeps its memory to the end. */
enum { TORTURE_TESTS = 20, TORTURE_ROUNDS = 50 };

typedef enum Answer { NO_ANSWER, ANSWER_MISS, ANSWER_HIT } Answer;

Rng rng_for(int test);
/* By its seed, the entry lies within a leaf, on a page of its own, or on several. */
ProtocolRequest sized_request(uint32_t seed);
Answer try_ask(int fd, uint32_t seed); /* any answer must be the right one */
bool try_flush(int fd);                /* false if there is no answer */

#endif
