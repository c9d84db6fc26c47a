/* Processor time, as the kernel counts it: of some processes, and of the machine. */
#ifndef SPVCACHE_DAEMON_USAGE_H
#define SPVCACHE_DAEMON_USAGE_H

#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>
#include <time.h>

typedef struct WatchedProcess {
    pid_t pid;
    clockid_t clock;
    uint64_t used_ns; /* at the last look */
} WatchedProcess;

/* All zero is empty. */
typedef struct Watchlist {
    WatchedProcess *processes;
    size_t count;
} Watchlist;

/* Adds the process, unless it is there or cannot be watched. */
void usage_watch(Watchlist *list, pid_t pid);
/* What those processes have used since the last call. Forgets the ones that have ended. */
uint64_t usage_collect(Watchlist *list);
void usage_forget_all(Watchlist *list);

/* What this process has used since its start, in all its threads. */
uint64_t usage_own(void);

/* Of the processors that this process may run on. */
typedef struct MachineUsage {
    unsigned processors; /* 0 if the system does not tell */
    uint64_t unused_ns;  /* since boot, the time in which they ran no process */
} MachineUsage;

MachineUsage usage_of_machine(void);

#endif
