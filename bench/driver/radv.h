/* Timed pipelines on AMD's compiler, in Mesa's driver on a device that does not exist. */
#ifndef SPVCACHE_BENCH_DRIVER_RADV_H
#define SPVCACHE_BENCH_DRIVER_RADV_H

#include "tests/support/support.h"
#include "tools/verify/device.h"
#include "tools/verify/shaders.h"

/* All that a pipeline is made from. A fragment shader's also gets a vertex shader to feed it. */
typedef struct Recipe {
    Plan plan;
    VerifyModule code;
} Recipe;

typedef struct Creation {
    VkPipelineCreateFlags flags;
    VkPipeline pipeline;
    double pipeline_seconds; /* spent inside Vulkan's call */
} Creation;

/* Fills a zeroed recipe for `code`, with the state that `original` needs. Needs no device. */
bool radv_plan(Recipe *recipe, TestBytes original, TestBytes code, const VerifyOptions *options,
               char *reason);

/* Opens the driver with no cache, or ends the benchmark. The process must run under `with-radv`. */
const Device *radv_open(void);

/* What it makes is never destroyed. */
bool radv_create(const Recipe *recipe, Creation *creation, char *reason);

PFN_vkVoidFunction radv_function(const char *name);
#define RADV_FUNCTION(name) ((PFN_vk##name)radv_function("vk" #name))

#endif
