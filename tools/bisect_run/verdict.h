/* Whether the fault showed in a round: by the user's word, or by how the program ended. */
#ifndef SPVCACHE_TOOLS_BISECT_RUN_VERDICT_H
#define SPVCACHE_TOOLS_BISECT_RUN_VERDICT_H

#include "base/child.h"

typedef enum Verdict {
    VERDICT_ABSENT,
    VERDICT_SHOWS,
    VERDICT_AGAIN,
    VERDICT_NONE, /* the search cannot go on */
} Verdict;

/* In place of a status from child_wait, for a program that did not end by itself. */
enum { STATUS_STOPPED = -1 };

/* Completes "the program ...". */
ChildText verdict_describe_status(int status);

/* Reads the answer from standard input. */
Verdict verdict_ask(void);

/* Goes by the statuses with all shaders optimized and with none. Complains if it cannot tell. */
Verdict verdict_of_status(int status, int faulty, int sound);

#endif
