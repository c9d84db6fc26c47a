/* What `spvcache deny` does once its usage is checked. Each is false if any part failed. */
#ifndef SPVCACHE_TOOLS_DENY_ACTIONS_H
#define SPVCACHE_TOOLS_DENY_ACTIONS_H

#include "tools/deny/session.h"

bool deny_add(DenySession *session);
bool deny_remove(DenySession *session);
bool deny_get(DenySession *session);
bool deny_list(DenySession *session);

#endif
