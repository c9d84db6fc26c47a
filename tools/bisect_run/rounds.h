/* Runs the application again and again, each time with other shaders optimized. */
#ifndef SPVCACHE_TOOLS_BISECT_RUN_ROUNDS_H
#define SPVCACHE_TOOLS_BISECT_RUN_ROUNDS_H

#include "tools/bisect_run/shaders.h"
#include "tools/bisect_run/verdict.h"
#include "tools/fault_test/workspace.h"

/* The caller sets the first three, and zeroes the rest. */
typedef struct Rounds {
    Program program;
    unsigned timeout_ms;
    bool asks;
    char *list_path;
    char *kept_dump; /* the layer's dump from the last rounds_confirm */
    unsigned count;
    int faulty_status; /* with all shaders optimized */
    int sound_status;  /* with none */
    Shaders seen;      /* in any round */
    Shaders suspects;  /* those seen that may come out optimized */
} Rounds;

/* Complains if it fails. Either way rounds_end must follow. */
bool rounds_begin(Rounds *rounds);
void rounds_end(Rounds *rounds);

/*
 * NULL chooses all shaders. The first round must choose all and the second none: without a user to
 * ask, their statuses define the verdicts.
 */
Verdict rounds_try(Rounds *rounds, const Shaders *chosen);

/* The same, and keeps the dump. */
Verdict rounds_confirm(Rounds *rounds, const Shaders *chosen);

#endif
