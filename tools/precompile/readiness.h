/* How ready a game is now, going by the last run and by what has changed. No driver is started. */
#ifndef SPVCACHE_TOOLS_PRECOMPILE_READINESS_H
#define SPVCACHE_TOOLS_PRECOMPILE_READINESS_H

#include "clients/lib/spvcache.h"
#include "tools/common/json.h"
#include "tools/precompile/target.h"

/* False if the daemon does not answer. */
bool readiness_ask_daemon(SpvcacheClient *client, CodeStamp *code);

/* What has changed since the part's result, in words; NULL if it still holds. */
const char *readiness_change(const Target *target, const Part *part, CodeStamp code);

/* Of all the parts. It starts no daemon. Needs result_free. */
Result readiness_assess(Target *target);

/* A line after the prefix, or the keys of a launch's JSON. A game with no recording has neither. */
void readiness_print(FILE *stream, const char *prefix, const Game *game);
void readiness_add_json(JsonLine *line, const Game *game);

#endif
