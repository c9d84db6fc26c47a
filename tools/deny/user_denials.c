/* A user has a few thousand at most, and usually none. */
#include "tools/deny/user_denials.h"

#include "base/alloc.h"

#include <stdlib.h>
#include <string.h>

bool user_denials_fetch(SpvcacheClient *client, UserDenials *denials, Attempt *attempt)
{
    *denials = (UserDenials){0};
    if (!deny_ask(client, PROTOCOL_DENY_LIST, NULL, &denials->reply, attempt))
        return false;
    ProtocolBytes rest = {denials->reply.body, denials->reply.size};
    for (ProtocolDenial denial; protocol_next_denial(&rest, &denial);) {
        if (denial.kind != PROTOCOL_DENIAL_USER)
            continue;
        denials->items = alloc_room(denials->items, denials->count, sizeof denial);
        denials->items[denials->count++] = denial;
    }
    return rest.size == 0 || attempt_bad_reply(attempt);
}

const ProtocolDenial *user_denials_find(const UserDenials *denials, const ProtocolHash *hash)
{
    for (size_t i = 0; i < denials->count; i++)
        if (memcmp(&denials->items[i].hash, hash, sizeof *hash) == 0)
            return &denials->items[i];
    return NULL;
}

void user_denials_release(UserDenials *denials)
{
    free(denials->items);
    free(denials->reply.body);
}
