/* What a worker may still do once it reads modules. */
#ifndef SPVCACHE_DAEMON_SANDBOX_H
#define SPVCACHE_DAEMON_SANDBOX_H

#include <stdint.h>

/* Of address space, unless the process has a lower limit already. */
#define SANDBOX_MEMORY_BYTES (UINT64_C(4) << 30)

/*
 * For good, leaves a single-threaded process only memory, the clock, its own signals, a socket on
 * standard input, and writing to standard error. Any other system call ends it with SIGSYS.
 * Returns 0, or the errno with which the kernel refused the filter; the limits hold even then.
 */
int sandbox_enter(void);

#endif
