/* Valid shaders of a given size, as many different ones as are wanted. */
#ifndef SPVCACHE_BENCH_DAEMON_WORKLOAD_H
#define SPVCACHE_BENCH_DAEMON_WORKLOAD_H

#include "bench/support/wire.h"

/* Copies of each shader, and the depth of a pipelined connection. */
enum { WORKLOAD_MODULES = 16 };

typedef struct Workload {
    const char *name;
    TestBytes module;
    /* For modules that are already stored. */
    Exchange by_module[WORKLOAD_MODULES];
    Exchange by_ticket[WORKLOAD_MODULES];
    TestBytes results[WORKLOAD_MODULES];
} Workload;

/* A request whose module can be changed in place. */
typedef struct MissTemplate {
    TestBytes request;
    char *constant;
} MissTemplate;

/* Compiles a shader of about `size` bytes, and has the daemon at `fd` store its copies. */
Workload *workload_create(const char *name, size_t size, int fd);

MissTemplate workload_miss_template(const Workload *workload, ProtocolRequest request);
/* The request, now for a module that the daemon has never seen. Any thread. */
TestBytes workload_next(MissTemplate template);

#endif
