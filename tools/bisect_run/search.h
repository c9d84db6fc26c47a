/* Finds the fewest shaders that show the fault when only they are optimized. */
#ifndef SPVCACHE_TOOLS_BISECT_RUN_SEARCH_H
#define SPVCACHE_TOOLS_BISECT_RUN_SEARCH_H

#include "tools/bisect_run/rounds.h"

enum { SEARCH_MAX_GUILTY = 8 };

typedef enum SearchResult {
    SEARCH_FOUND,
    SEARCH_NO_SHADERS,
    SEARCH_NONE_OPTIMIZED,
    SEARCH_NO_FAULT,
    SEARCH_ORIGINALS,
    SEARCH_ENDS_ALIKE,
    SEARCH_CONTRADICTION,
    SEARCH_TOO_MANY,
    SEARCH_STOPPED,
} SearchResult;

/* `guilty` starts empty, and means something only if they were found. The kept dump has them. */
SearchResult search_run(Rounds *rounds, Shaders *guilty);

#endif
