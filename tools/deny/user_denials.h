/* The user's own denials, without the failures that the daemon lists beside them. */
#ifndef SPVCACHE_TOOLS_DENY_USER_DENIALS_H
#define SPVCACHE_TOOLS_DENY_USER_DENIALS_H

#include "clients/lib/deny.h"

typedef struct UserDenials {
    ProtocolDenial *items;
    size_t count;
    ControlReply reply; /* which they point into */
} UserDenials;

bool user_denials_fetch(SpvcacheClient *client, UserDenials *denials, Attempt *attempt);

/* NULL if the module is not denied. */
const ProtocolDenial *user_denials_find(const UserDenials *denials, const ProtocolHash *hash);

/* Needed whether or not fetching succeeded. */
void user_denials_release(UserDenials *denials);

#endif
