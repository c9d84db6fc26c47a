/* The child process that holds the Vulkan driver, so that a crash or a hang costs one run. */
#ifndef SPVCACHE_TOOLS_VERIFY_DRIVER_H
#define SPVCACHE_TOOLS_VERIFY_DRIVER_H

#include "tools/verify/plan.h"

#include <sys/types.h>

typedef struct Driver {
    unsigned deadline_ms;
    pid_t process; /* 0 while there is none */
    int socket;
    bool is_busy; /* between driver_start and driver_finish */
} Driver;

/*
 * Has the process compile `code` once, and run it `runs` times on `inputs`. Ends what it is
 * still busy with.
 */
void driver_start(Driver *driver, const Plan *plan, VerifyModule code, const Memory *inputs,
                  unsigned runs);

/* Gives the bytes of `inputs` as each run left them, one after the other, in their arena. */
const uint8_t *driver_finish(Driver *driver, const Memory *inputs, unsigned runs);

/* Ends the process, if there is one, and returns its wait status. */
int driver_stop(Driver *driver);

#endif
