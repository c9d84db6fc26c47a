/* Whether a module that was not optimized can stand in for the result. Not exported. */
#ifndef SPVCACHE_LIB_UNMET_H
#define SPVCACHE_LIB_UNMET_H

#include "clients/lib/spvcache.h"

#include <stdbool.h>

enum { UNMET_REASON_SIZE = 256 };

/*
 * True if the request would strip, specialize, freeze or drop something that its code has. Then
 * `reason`, which says why the module was not optimized, comes to say what could not be done too.
 * Safe on any bytes.
 */
bool unmet_request(const SpvcacheRequest *request, char reason[UNMET_REASON_SIZE]);

#endif
