#include "tools/verify/plan.h"

const Resource *plan_find(const Plan *plan, ResourceRole role, uint32_t set, uint32_t binding)
{
    for (EACH_RESOURCE(resource, plan)) {
        if (resource->role == role && resource->set == set && resource->binding == binding)
            return resource;
    }
    return NULL;
}
