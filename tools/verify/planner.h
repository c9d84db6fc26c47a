/* What the files that build a plan share. Each function is false, with a reason, on failure. */
#ifndef SPVCACHE_TOOLS_VERIFY_PLANNER_H
#define SPVCACHE_TOOLS_VERIFY_PLANNER_H

#include "tools/verify/plan.h"
#include "tools/verify/reason.h"

typedef struct Planner {
    Plan *plan;
    Memory *memory;
    const Reflection *module;
    char *reason;
    uint32_t steps; /* types visited; bounds the work that a malformed module can cause */
} Planner;

/* planner.c: a resource is begun, filled from its `offset` on, and then added. */
void planner_begin(Planner *planner, Resource *resource);
bool planner_fill(Planner *planner, uint64_t offset, Scalar scalar, uint64_t count,
                  FloatRange range);
bool planner_add(Planner *planner, Resource *resource);

/* plan_buffers.c */
Scalar planner_scalar(const Reflection *module, uint32_t type);
bool planner_add_buffer(Planner *planner, Resource resource, uint32_t type);
bool planner_add_pointees(Planner *planner);

/* plan_images.c: `type` is an image, sampler or sampled image. */
bool planner_add_image(Planner *planner, Resource resource, uint32_t type);
bool planner_add_target(Planner *planner, Resource resource, uint32_t scalar_type);
VkFormat planner_vector_format(const Reflection *module, uint32_t scalar_type);

/* plan_stages.c */
bool planner_add_vertex_stage(Planner *planner);
bool planner_add_fragment_stage(Planner *planner);

#endif
