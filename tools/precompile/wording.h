/* A result in words. */
#ifndef SPVCACHE_TOOLS_PRECOMPILE_WORDING_H
#define SPVCACHE_TOOLS_PRECOMPILE_WORDING_H

#include "tools/precompile/result.h"

/* For JSON. */
const char *wording_verdict_name(Verdict verdict);

/* True if `spvcache precompile` is all that the game needs. */
bool wording_needs_run(Verdict verdict);

/* One line, such as "ready: the driver has 412 of 412 pipelines", for the caller to free. */
char *wording_summary(const Result *result, uint64_t unrecorded);

#endif
