/* The client gets the first processor that the benchmark may use, and the servers the second. */
#include "bench/support/placement.h"

#include "bench/support/bench.h"

#include <errno.h>
#include <sched.h>
#include <string.h>

/* As they were before anything was placed. */
static const cpu_set_t *allowed_processors(void)
{
    static cpu_set_t allowed;
    if (CPU_COUNT(&allowed) == 0 && sched_getaffinity(0, sizeof allowed, &allowed) != 0) {
        bench_fail("cannot list the processors: %s", strerror(errno));
    }
    return &allowed;
}

static void keep_only(cpu_set_t *processors, int wanted_rank)
{
    for (int processor = 0, rank = 0; processor < CPU_SETSIZE; processor++) {
        if (CPU_ISSET(processor, processors) && rank++ != wanted_rank) {
            CPU_CLR(processor, processors);
        }
    }
}

void place(pid_t thread, Place where)
{
    cpu_set_t processors = *allowed_processors();
    if (where != PLACE_ANYWHERE && CPU_COUNT(&processors) >= 2) {
        keep_only(&processors, where == PLACE_CLIENT ? 0 : 1);
    }
    if (sched_setaffinity(thread, sizeof processors, &processors) != 0) {
        bench_fail("cannot choose a thread's processor: %s", strerror(errno));
    }
}
