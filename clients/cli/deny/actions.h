/* What `spvcache deny` does once its usage is checked. Each is false if any part failed. */
#ifndef SPVCACHE_CLI_DENY_ACTIONS_H
#define SPVCACHE_CLI_DENY_ACTIONS_H

#include "clients/cli/deny/session.h"

bool deny_add(DenySession *session);
bool deny_remove(DenySession *session);
bool deny_get(DenySession *session);
bool deny_list(DenySession *session);

#endif
