/* The child process that holds the Vulkan driver, so that a crash or a hang costs one run. */
#ifndef SPVCACHE_TOOLS_VERIFY_DRIVER_H
#define SPVCACHE_TOOLS_VERIFY_DRIVER_H

#include "tools/verify/shaders.h"

#include <sys/types.h>

typedef struct Driver {
    unsigned deadline_ms;
    pid_t process; /* 0 while there is none */
    int socket;
} Driver;

/* Runs `code` on `inputs`, and stores the memory as the run left it, of equal size, in `result`. */
bool driver_run(Driver *driver, const Plan *plan, const Words *code, const Memory *inputs,
                uint8_t *result, char *reason);

/* Ends the process, if there is one, and returns its wait status. */
int driver_stop(Driver *driver);

#endif
