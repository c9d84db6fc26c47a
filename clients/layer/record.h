/*
 * Records what the driver has made, from the program's own create infos. An object reaches the
 * spool only with the first pipeline that needs it. On a device without a spool, pipelines are
 * only counted as dropped.
 */
#ifndef SPVCACHE_LAYER_RECORD_H
#define SPVCACHE_LAYER_RECORD_H

#include "clients/layer/state.h"

/* Code that has been hashed already. */
typedef struct HashedCode {
    const void *code;
    size_t size;
    ObjectId id;
} HashedCode;

typedef struct HashedCodes {
    HashedCode *codes;
    uint32_t count;
} HashedCodes;

/* A sampler, a conversion, a layout or a render pass. */
void record_dependency(Device *device, ObjectKind kind, const void *info, uint64_t handle);

/* Once the pipeline is a library, destroying it needs recorder_remove_handle. */
void record_pipeline(Device *device, const void *info, HashedCodes hashed, bool is_library,
                     VkPipeline handle);

/* Those of a call that the driver has made. */
void record_shader_objects(Device *device, const ShaderObjectInfo *infos,
                           const ShaderObject *shaders, uint32_t count, HashedCodes hashed);

/* Counts pipelines that were made but could not be looked at, if the launch records. */
void record_dropped(const Device *device, uint32_t count);

/* Spools the code now. False if it is not recorded. */
bool record_code(Device *device, HashedCode code);

/* The program has learned this identifier, and may from now on give it in place of the code. */
void record_identifier(Device *device, const VkShaderModuleIdentifierEXT *identifier,
                       HashedCode code);

#endif
