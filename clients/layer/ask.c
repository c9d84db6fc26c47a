/* Times each exchange for the trace. */
#include "clients/layer/ask.h"

#include "clients/lib/stage.h"

#include <time.h>

SpvcacheRequest ask_for_module(const void *code, size_t size)
{
    return (SpvcacheRequest){.struct_size = sizeof(SpvcacheRequest), .code = code, .size = size};
}

bool ask_has_variants(const Device *device, const void *code, size_t size)
{
    return code && !device->uses_identifiers && stage_has_variants(code, size);
}

static int64_t microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

void ask(const Device *device, const SpvcacheRequest *requests, SpvcacheResult *results,
         size_t count)
{
    if (count == 0)
        return;
    results[0].struct_size = sizeof *results;
    int64_t start = microseconds();
    spvcache_get_many(device->instance->client, requests, results, count);
    uint32_t waited = (uint32_t)(microseconds() - start);
    for (size_t i = 0; i < count; i++)
        trace_answer(device->trace, &requests[i], &results[i], i == 0 ? waited : 0);
}
