/* What `spvcache precompile` was asked to do. */
#ifndef SPVCACHE_TOOLS_PRECOMPILE_SETTINGS_H
#define SPVCACHE_TOOLS_PRECOMPILE_SETTINGS_H

#include "tools/launches/game.h"

#include <stddef.h>

/* What a run makes way for. */
typedef enum PausePolicy {
    PAUSE_FOR_GAMES,
    PAUSE_NEVER,
    PAUSE_UNLESS_IDLE, /* also on battery, and while other programs are busy */
} PausePolicy;

typedef struct PrecompileSettings {
    const char *const *inputs; /* games and archives; none for every game */
    size_t input_count;
    bool steam;         /* the inputs are applications, whose archives Steam has; none for all */
    const Game *launch; /* in their place: the game that this process is about to start */
    PausePolicy pause;
    unsigned jobs;       /* 0 for one per core */
    unsigned timeout_ms; /* for one pipeline; 0 for the usual */
    unsigned megabytes;  /* for one child; 0 for the usual */
    bool retries;        /* forget what earlier runs found */
    bool json;
    bool progress_json;
} PrecompileSettings;

#endif
