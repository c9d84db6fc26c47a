/* The child process that holds the Vulkan driver, so that a crash or a hang costs one run. */
#ifndef SPVCACHE_TOOLS_VERIFY_DRIVER_H
#define SPVCACHE_TOOLS_VERIFY_DRIVER_H

#include "tools/verify/plan.h"

#include <sys/types.h>

typedef struct Driver {
    unsigned deadline_ms;
    pid_t process; /* 0 while there is none */
    int socket;
} Driver;

/* Runs `code` on `inputs`, and gives their bytes as the run left them, in their arena. */
const uint8_t *driver_run(Driver *driver, const Plan *plan, VerifyModule code,
                          const Memory *inputs);

/* Ends the process, if there is one, and returns its wait status. */
int driver_stop(Driver *driver);

#endif
