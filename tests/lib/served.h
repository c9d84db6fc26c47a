/* A real daemon for each test, a client of it, and a module to ask for. */
#ifndef SPVCACHE_TESTS_LIB_SERVED_H
#define SPVCACHE_TESTS_LIB_SERVED_H

#include "tests/lib/lib.h"

enum { THREADS = 8, ROUNDS = 100 };

extern const char *socket_path;
extern pid_t daemon_pid;
extern SpvcacheClient *client;
extern TestBytes module;
extern TestBytes optimized; /* what the three functions below expect */

bool is_optimized(const SpvcacheResult *result);
/* Asserts nothing, so that threads and children can use it. */
bool gets_optimized(SpvcacheClient *through);
/* Returns the released result, for its flags and ticket. */
SpvcacheResult get_optimized(SpvcacheRequest request);

void start_daemon(void); /* with an empty cache */
void end_daemon(int signal_number);

void add_call_tests(TCase *tests);
void add_specialization_tests(TCase *tests);
void add_host_tests(TCase *tests);
void add_outage_tests(TCase *tests);

#endif
