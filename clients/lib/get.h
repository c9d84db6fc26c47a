/* Getting modules, for the commands and the layer. Not exported. */
#ifndef SPVCACHE_LIB_GET_H
#define SPVCACHE_LIB_GET_H

#include "clients/lib/spvcache.h"

/* spvcache_get_many, with an application's name for each request; NULL for the client's own. A
 * module that the daemon left alone is SPVCACHE_UNCHANGED whatever was asked; see unmet.h. */
void get_many_for(SpvcacheClient *client, char *const *applications,
                  const SpvcacheRequest *requests, SpvcacheResult *results, size_t count);

#endif
