/* The hooks for objects that only a recording cares about. */
#ifndef SPVCACHE_LAYER_DEPENDENCIES_H
#define SPVCACHE_LAYER_DEPENDENCIES_H

#include "clients/layer/state.h"

#define DECLARE_CREATE(name, Info, Handle, kind)                                                   \
    VKAPI_ATTR VkResult VKAPI_CALL dependencies_##name(VkDevice, const Info *,                     \
                                                       const VkAllocationCallbacks *, Handle *);
#define DECLARE_DESTROY(name, Handle, kind)                                                        \
    VKAPI_ATTR void VKAPI_CALL dependencies_##name(VkDevice, Handle, const VkAllocationCallbacks *);

CREATING_FUNCTIONS(DECLARE_CREATE)
DESTROYING_FUNCTIONS(DECLARE_DESTROY)

#endif
