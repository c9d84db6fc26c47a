/* Whether the fault showed in a round: by the user's word, or by how the program ended. */
#ifndef SPVCACHE_TOOLS_BISECT_RUN_VERDICT_H
#define SPVCACHE_TOOLS_BISECT_RUN_VERDICT_H

#include "tools/bisect_run/subject.h"

typedef enum Verdict {
    VERDICT_ABSENT,
    VERDICT_SHOWS,
    VERDICT_AGAIN,
    VERDICT_NONE, /* the search cannot go on */
} Verdict;

/* How the program ended with all shaders optimized, and with none. */
typedef struct Endings {
    Ending faulty;
    Ending sound;
} Endings;

/* Reads the answer from standard input. */
Verdict verdict_ask(Watch *watch);

bool verdict_endings_differ(const Endings *endings);

/* Complains of an ending that could mean either. */
Verdict verdict_of_ending(const Endings *endings, Ending ending);

#endif
