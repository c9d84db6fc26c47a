/* What the daemon is measured against. Both end with the benchmark's process. */
#ifndef SPVCACHE_BENCH_SUPPORT_SERVERS_H
#define SPVCACHE_BENCH_SUPPORT_SERVERS_H

#include "bench/support/wire.h"

/* A connection to a process that reads `size` bytes and writes them back, over and over. It
 * runs at PLACE_SERVER. */
int echo_start(size_t size);

/* Returns its socket's path. */
const char *memcached_start(void);
/* Stores the value under a new key, and returns the exchange that gets it. */
Exchange memcached_store(int fd, TestBytes value);

#endif
