/* The games and archives that a command line names. */
#ifndef SPVCACHE_TOOLS_PRECOMPILE_SELECTION_H
#define SPVCACHE_TOOLS_PRECOMPILE_SELECTION_H

#include "tools/precompile/settings.h"
#include "tools/precompile/target.h"

typedef struct Selection {
    Library library;
    Target *targets; /* the latest played first, and archives last */
    size_t count;
    bool failed; /* an input was neither a game nor an archive; it has had a complaint */
} Selection;

Selection selection_make(const PrecompileSettings *settings);

/* Just that game, if it has a recording; or every game for NULL. */
Selection selection_of_game(const Game *game);

void selection_free(Selection *selection);

#endif
