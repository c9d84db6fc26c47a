/* Pipelines to compile, from a game's recording or from Fossilize archives. */
#ifndef SPVCACHE_TOOLS_RECORDINGS_SOURCE_H
#define SPVCACHE_TOOLS_RECORDINGS_SOURCE_H

#include "recording/object.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct PipelineSource PipelineSource;
struct PipelineSource {
    size_t use_count;
    /* Each comes once, the earliest needed first. */
    Use (*use)(PipelineSource *source, size_t index);
    /* False if the object is missing or damaged. Its bytes last until the next call. */
    bool (*get)(PipelineSource *source, ObjectId id, Object *object);
    void (*close)(PipelineSource *source);
};

#endif
