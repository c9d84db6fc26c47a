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

SpvcacheRequest ask_for_stage(const Device *device, const void *code, size_t size,
                              const char *entry, VkShaderStageFlagBits stage,
                              const VkSpecializationInfo *values)
{
    SpvcacheRequest request = ask_for_module(code, size);
    if (ask_has_variants(device, code, size))
        stage_ask_for_variant(&request, entry, stage, values);
    return request;
}

static int64_t microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static void exchange(const Device *device, const SpvcacheRequest *requests, SpvcacheResult *results,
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

void ask(const Device *device, const SpvcacheRequest *requests, SpvcacheResult *results,
         size_t count)
{
    size_t first = 0; /* of the requests not yet sent */
    for (size_t i = 0; i < count; i++) {
        if (selection_has(&device->instance->selection, requests[i].code, requests[i].size))
            continue;
        exchange(device, requests + first, results + first, i - first);
        first = i + 1;
        results[i] = (SpvcacheResult){
            .struct_size = sizeof *results,
            .code = requests[i].code,
            .size = requests[i].size,
            .status = SPVCACHE_UNCHANGED,
            .reason = "not in SPVCACHE_ONLY",
        };
        trace_answer(device->trace, &requests[i], &results[i], 0);
    }
    if (first < count)
        exchange(device, requests + first, results + first, count - first);
}
