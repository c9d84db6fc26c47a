/* What the files that build a plan share. */
#ifndef SPVCACHE_TOOLS_VERIFY_PLANNER_H
#define SPVCACHE_TOOLS_VERIFY_PLANNER_H

#include "tools/verify/plan.h"

typedef struct Planner {
    Plan *plan;
    Memory *memory;
    const Reflection *module;
    Arena *arena;
    uint32_t steps; /* types visited; bounds the work that a malformed module can cause */
} Planner;

/* planner.c: a resource is begun, filled from its `offset` on, and then added. */
void planner_begin(Planner *planner, Resource *resource);
void planner_add(Planner *planner, Resource *resource);

/* plan_buffers.c */
Scalar planner_scalar(const Reflection *module, uint32_t type);
void planner_add_buffer(Planner *planner, Resource resource, uint32_t type);
void planner_add_pointees(Planner *planner);

/* plan_images.c: `type` is an image, sampler or sampled image. */
void planner_add_image(Planner *planner, Resource resource, uint32_t type);
void planner_add_target(Planner *planner, Resource resource, uint32_t scalar_type);
VkFormat planner_vector_format(const Reflection *module, uint32_t scalar_type);

/* plan_stages.c */
void planner_add_vertex_stage(Planner *planner);
void planner_add_fragment_stage(Planner *planner);

#endif
