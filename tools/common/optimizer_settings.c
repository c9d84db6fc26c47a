#include "tools/common/optimizer_settings.h"

OptimizeOptions optimizer_settings_apply(const OptimizerSettings *settings,
                                         const SpecValues *values)
{
    return (OptimizeOptions){
        .passes = settings->passes,
        .skip = settings->skip,
        .flags = (settings->freeze ? OPTIMIZE_FREEZE : 0) |
                 (settings->strip_debug ? OPTIMIZE_STRIP_DEBUG : 0) |
                 (settings->keep_debug ? OPTIMIZE_KEEP_DEBUG : 0) |
                 (settings->for_driver ? OPTIMIZE_FOR_DRIVER : 0) |
                 (settings->for_size ? OPTIMIZE_FOR_SIZE : 0),
        .entry = settings->entry,
        .spec = values->items,
        .spec_count = values->count,
    };
}

bool optimizer_settings_steer(const OptimizerSettings *settings)
{
    return settings->passes || settings->skip || settings->freeze || settings->strip_debug ||
           settings->keep_debug || settings->for_driver || settings->for_size;
}
