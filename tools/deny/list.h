/* The deny list as the daemon has it: the user's own denials, and the failures. */
#ifndef SPVCACHE_TOOLS_DENY_LIST_H
#define SPVCACHE_TOOLS_DENY_LIST_H

#include "clients/lib/deny.h"

typedef struct DenyList {
    ProtocolDenial *items;
    size_t count;
    bool is_cut;        /* there were more failures than one reply holds */
    ControlReply reply; /* which the items point into */
} DenyList;

bool deny_list_fetch(SpvcacheClient *client, DenyList *list, Attempt *attempt);

/* The user's own denial of that module, or NULL. */
const ProtocolDenial *deny_list_find(const DenyList *list, const ProtocolHash *hash);

/* Needed whether or not fetching succeeded. */
void deny_list_release(DenyList *list);

#endif
