/*
 * One call that creates two pipelines or shader objects, by any of the routes that SPIR-V has to a
 * driver. Its structures are read-only while the layer has them, and unmapped afterwards.
 */
#ifndef SPVCACHE_TESTS_SUPPORT_MOCK_CALL_H
#define SPVCACHE_TESTS_SUPPORT_MOCK_CALL_H

#include "tests/support/mock/loader.h"

/* Stages name their modules by handle. Add CHAINED to chain the code to them instead. */
typedef enum Route {
    GRAPHICS,
    COMPUTE,
    RAY_KHR,
    RAY_DEFERRED,
    RAY_NV,
    CHAINED,
    PIPELINE_ROUTES = 2 * CHAINED,
    SHADER_OBJECTS = PIPELINE_ROUTES,
    ROUTES,
} Route;

enum { PIPELINES = 2, CALL_STAGES = PIPELINES * MAX_STAGES, MAX_CODE_WORDS = 8192, SPEC_ID = 7 };

typedef struct Code {
    size_t size;
    uint32_t words[MAX_CODE_WORDS];
} Code;

/* The stage's module and specialization value. */
typedef struct Source {
    const char *shader; /* a file in the folder of shaders, less ".spv" */
    Code code;
    VkShaderModuleCreateInfo module;
    uint32_t data[2];
    VkSpecializationMapEntry entry;
    VkSpecializationInfo specialization;
} Source;

/* A test may change any of it before call_make. */
typedef struct Call {
    Route route;
    uint32_t stages_each;
    uint32_t stage_count;
    const VkAllocationCallbacks *allocator;
    Source sources[CALL_STAGES];
    VkPipelineShaderStageCreateInfo stages[CALL_STAGES];
    union {
        VkGraphicsPipelineCreateInfo graphics[PIPELINES];
        VkComputePipelineCreateInfo compute[PIPELINES];
        VkRayTracingPipelineCreateInfoKHR ray_khr[PIPELINES];
        VkRayTracingPipelineCreateInfoNV ray_nv[PIPELINES];
        ShaderObjectInfo objects[PIPELINES];
    } infos;
} Call;

typedef struct Outcome {
    VkResult result; /* of a deferred call, the operation's */
    bool untouched;  /* the driver last got the application's own pointer */
    bool made[PIPELINES];
    DriverStage stages[CALL_STAGES];
} Outcome;

extern const char *shader_folder;
void code_load(Code *code, const char *shader);

VkShaderStageFlagBits call_stage_of(const char *shader); /* by its name */

VkResult module_create(const App *app, const char *shader, VkShaderModule *module);

/* Stage i is specialized with `value` + i. `shader` is NULL for the usual one of each stage. */
Call *call_new(const App *app, Route route, const char *shader, uint32_t value);
/* Where the call keeps these for a stage or a pipeline, whatever its route. */
const void **call_stage_chain(Call *call, uint32_t stage);
const void **call_chain(Call *call, uint32_t pipeline);
void call_set_flags(Call *call, uint32_t pipeline, VkPipelineCreateFlags flags);
VkPipelineShaderStageCreateInfo *call_stage(Call *call, uint32_t stage); /* not SHADER_OBJECTS */

/* Makes the call, then destroys its modules, then reads and destroys its pipelines. */
Outcome call_make(const App *app, Call *call);
void call_free(Call *call);

#endif
