#ifndef SPVCACHE_EMBED_RESULT_H
#define SPVCACHE_EMBED_RESULT_H

#include "clients/embed/spvcache_opt.h"

#include <stdio.h>

#define NO_MEMORY "out of memory"

static inline void conclude(SpvcacheOptResult *result, SpvcacheOptStatus status, const char *reason)
{
    result->status = status;
    snprintf(result->reason, sizeof result->reason, "%.*s", (int)sizeof result->reason - 1, reason);
}

static inline void tell(const SpvcacheOptRequest *request, SpvcacheOptLevel level, const char *text)
{
    if (request->message)
        request->message(request->user_data, level, text);
}

#endif
