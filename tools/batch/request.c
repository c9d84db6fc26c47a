#include "tools/batch/request.h"

#include "tools/common/alloc.h"

#include <endian.h>

SpvcacheSpecialization remote_specialization(const SpecValues *values)
{
    SpvcacheMapEntry *entries = alloc_array(values->count, sizeof *entries);
    for (size_t i = 0; i < values->count; i++) {
        const SpecValue *value = &values->items[i];
        size_t padding = BYTE_ORDER == BIG_ENDIAN ? sizeof value->bits - value->size : 0;
        size_t offset = i * sizeof *value + offsetof(SpecValue, bits) + padding;
        entries[i] = (SpvcacheMapEntry){value->id, (uint32_t)offset, value->size};
    }
    return (SpvcacheSpecialization){(uint32_t)values->count, entries,
                                    values->count * sizeof *values->items, values->items};
}

SpvcacheRequest request_from_settings(const OptimizerSettings *settings, const Input *module,
                                      const SpvcacheSpecialization *specialization)
{
    return (SpvcacheRequest){
        .struct_size = sizeof(SpvcacheRequest),
        .code = module->bytes,
        .size = module->size,
        .passes = settings->passes,
        .skip = settings->skip,
        .flags = (settings->freeze ? SPVCACHE_FREEZE : 0) |
                 (settings->strip_debug ? SPVCACHE_STRIP_DEBUG : 0) |
                 (settings->keep_debug ? SPVCACHE_KEEP_DEBUG : 0) |
                 (settings->for_driver ? SPVCACHE_FOR_DRIVER : 0),
        .specialization = specialization,
        .entry = settings->entry,
    };
}
