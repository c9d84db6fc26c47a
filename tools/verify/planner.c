#include "tools/verify/planner.h"

/* Seeded by the resource's name, so that its values do not depend on what else is declared. */
void planner_begin(Planner *planner, Resource *resource)
{
    const uint32_t name[] = {resource->role, resource->set, resource->binding, resource->element};
    uint64_t seed = planner->module->options->seed;
    for (size_t i = 0; i < COUNT_OF(name); i++)
        seed = seed * 0x100000001B3U + name[i];
    resource->offset = memory_begin_region(planner->memory, seed);
}

void planner_add(Planner *planner, Resource *resource)
{
    Plan *plan = planner->plan;
    if (plan->resource_count == PLAN_MAX_RESOURCES)
        FAIL(planner->arena, "more than %d resources", PLAN_MAX_RESOURCES);
    if (!resource->size && planner->memory->size > resource->offset)
        resource->size = (uint32_t)(planner->memory->size - resource->offset);
    plan->resources[plan->resource_count++] = *resource;
}
