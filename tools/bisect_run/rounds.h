/* Runs the application again and again, each time with other shaders optimized. */
#ifndef SPVCACHE_TOOLS_BISECT_RUN_ROUNDS_H
#define SPVCACHE_TOOLS_BISECT_RUN_ROUNDS_H

#include "cli/options/options.h"
#include "tools/bisect_run/shaders.h"
#include "tools/bisect_run/verdict.h"

typedef struct Rounds {
    char *const *program;
    unsigned timeout_ms;
    bool asks;
    Watch watch;
    JournalFile journal; /* our other files share its folder */
    char *list;
    char *dump;
    char *log;
    unsigned count;
    Endings endings;
    Shaders seen;     /* in any round */
    Shaders suspects; /* those seen that may come out optimized */
} Rounds;

/* Complains if it fails. Otherwise rounds_end must follow, which a signal may keep from returning.
 */
bool rounds_begin(Rounds *rounds, char *const *program, const Options *options);
void rounds_end(Rounds *rounds);

/* The first two rounds. Without a user to ask, their endings define the verdicts. */
Verdict rounds_try_all(Rounds *rounds);
Verdict rounds_try_none(Rounds *rounds);

Verdict rounds_try(Rounds *rounds, const Shaders *chosen);

/* Also has the layer write `dump` and `log`. */
Verdict rounds_try_and_record(Rounds *rounds, const Shaders *chosen);

#endif
