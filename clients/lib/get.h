/* Getting modules on behalf of other applications, for `spvcache import`. Not exported. */
#ifndef SPVCACHE_LIB_GET_H
#define SPVCACHE_LIB_GET_H

#include "clients/lib/spvcache.h"

/* spvcache_get_many, with an application's name for each request; NULL for the client's own. */
void get_many_for(SpvcacheClient *client, char *const *applications,
                  const SpvcacheRequest *requests, SpvcacheResult *results, size_t count);

#endif
