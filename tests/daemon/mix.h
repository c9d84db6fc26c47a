/* A seeded client that sends every kind of request, over many connections, and checks each reply.
 */
#ifndef SPVCACHE_TESTS_DAEMON_MIX_H
#define SPVCACHE_TESTS_DAEMON_MIX_H

#include "tests/daemon/cases.h"

typedef struct Mix Mix;

/* Has the daemon optimize the modules that the hits will be for. */
Mix *mix_create(const Daemon *daemon, unsigned seed);
/* Goes on until at least that many requests have been answered in all, and returns how many. */
long mix_run_until(Mix *mix, long requests);

#endif
