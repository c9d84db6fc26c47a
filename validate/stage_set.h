/* Execution models as bits, for rules that allow several. */
#ifndef SPVCACHE_VALIDATE_STAGE_SET_H
#define SPVCACHE_VALIDATE_STAGE_SET_H

#include <stdint.h>

#include "ir/spirv.h"

enum {
    STAGE_VERTEX = 1 << 0,
    STAGE_TESS_CONTROL = 1 << 1,
    STAGE_TESS_EVALUATION = 1 << 2,
    STAGE_GEOMETRY = 1 << 3,
    STAGE_FRAGMENT = 1 << 4,
    STAGE_COMPUTE = 1 << 5,
    STAGE_KERNEL = 1 << 6,
    STAGE_TASK_NV = 1 << 7,
    STAGE_MESH_NV = 1 << 8,
    STAGE_TASK = 1 << 9,
    STAGE_MESH = 1 << 10,
    STAGE_RAY_GENERATION = 1 << 11,
    STAGE_INTERSECTION = 1 << 12,
    STAGE_ANY_HIT = 1 << 13,
    STAGE_CLOSEST_HIT = 1 << 14,
    STAGE_MISS = 1 << 15,
    STAGE_CALLABLE = 1 << 16,
    STAGE_OTHER = 1 << 17,

    STAGES_TESSELLATION = STAGE_TESS_CONTROL | STAGE_TESS_EVALUATION,
    STAGES_MESH = STAGE_MESH_NV | STAGE_MESH,
    STAGES_WORKGROUP = STAGE_COMPUTE | STAGE_TASK_NV | STAGE_TASK | STAGES_MESH,
    STAGES_RAY = STAGE_OTHER - STAGE_RAY_GENERATION,
};

static inline uint32_t stage_of(SpvExecutionModel model)
{
    if ((uint32_t)model <= SpvExecutionModelKernel)
        return STAGE_VERTEX << model;
    if (model == SpvExecutionModelTaskNV || model == SpvExecutionModelMeshNV)
        return STAGE_TASK_NV << (model - SpvExecutionModelTaskNV);
    if (model == SpvExecutionModelTaskEXT || model == SpvExecutionModelMeshEXT)
        return STAGE_TASK << (model - SpvExecutionModelTaskEXT);
    if (model >= SpvExecutionModelRayGenerationKHR && model <= SpvExecutionModelCallableKHR)
        return STAGE_RAY_GENERATION << (model - SpvExecutionModelRayGenerationKHR);
    return STAGE_OTHER;
}

#endif
