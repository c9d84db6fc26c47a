/* What else the machine has to do, and what it can spare. */
#ifndef SPVCACHE_TOOLS_PRECOMPILE_MACHINE_H
#define SPVCACHE_TOOLS_PRECOMPILE_MACHINE_H

#include "tools/precompile/settings.h"

typedef enum PauseCause { PAUSE_NONE, PAUSE_GAME, PAUSE_BATTERY, PAUSE_BUSY } PauseCause;

/* Starts zeroed, but for the policy. */
typedef struct MachineWatch {
    PausePolicy policy;
    PauseCause cause;
    Game game; /* with PAUSE_GAME */
    double looked_at;

    bool is_busy;
    double sampled_at;
    double used_seconds; /* by other programs, until then */
} MachineWatch;

/* It looks twice a second at most, so it is cheap to call. */
PauseCause machine_pause_cause(MachineWatch *watch);

/* One child for each core, or fewer if they would not fit in the free memory. */
unsigned machine_usual_jobs(void);

/* Any program may then fail, through no fault of its own. */
bool machine_is_short_of_memory(void);

#endif
