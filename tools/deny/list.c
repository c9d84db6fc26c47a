/* A user has a few thousand denials at most, and usually none. */
#include "tools/deny/list.h"

#include "tools/common/alloc.h"

#include <stdlib.h>
#include <string.h>

bool deny_list_fetch(SpvcacheClient *client, DenyList *list, Attempt *attempt)
{
    *list = (DenyList){0};
    if (!deny_ask(client, PROTOCOL_DENY_LIST, NULL, &list->reply, attempt))
        return false;
    ProtocolBytes rest = {list->reply.body, list->reply.size};
    for (ProtocolDenial denial; protocol_next_denial(&rest, &denial);) {
        if (denial.kind == PROTOCOL_DENIAL_CUT) {
            list->is_cut = true;
        } else {
            list->items = alloc_room(list->items, list->count, sizeof denial);
            list->items[list->count++] = denial;
        }
    }
    return rest.size == 0 || attempt_bad_reply(attempt);
}

const ProtocolDenial *deny_list_find(const DenyList *list, const ProtocolHash *hash)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].kind == PROTOCOL_DENIAL_USER &&
            memcmp(&list->items[i].hash, hash, sizeof *hash) == 0)
            return &list->items[i];
    return NULL;
}

void deny_list_release(DenyList *list)
{
    free(list->items);
    free(list->reply.body);
    *list = (DenyList){0};
}
