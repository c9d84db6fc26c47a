/*
 * Everything that a run needs besides code, derived from the original module. Holds no pointers,
 * so that it can be sent to the driver's process as it is; offsets are into the run's Memory.
 */
#ifndef SPVCACHE_TOOLS_VERIFY_PLAN_H
#define SPVCACHE_TOOLS_VERIFY_PLAN_H

#include "tools/verify/memory.h"
#include "tools/verify/reflect.h"

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

enum {
    PLAN_MAX_RESOURCES = 256,
    PLAN_MAX_SETS = 32,
    PLAN_MAX_LOCATIONS = 32,
    PLAN_MAX_CAPTURES = 128,
    PLAN_MAX_CONSTANTS = 256,
    PLAN_MAX_CAPABILITIES = 128,
    PLAN_MAX_NAME = 256,
    PLAN_IMAGE_SIDE = 16,
    PLAN_LOCATION_SIZE = 16, /* every vertex attribute has four 32-bit components */
};

typedef enum ResourceRole {
    ROLE_DESCRIPTOR,
    ROLE_PUSH_CONSTANTS,
    ROLE_POINTEE,      /* what physical pointers of the type `binding` point at */
    ROLE_ATTRIBUTE,    /* the vertex attribute at location `binding` */
    ROLE_CAPTURE,      /* the outputs of every vertex */
    ROLE_COLOR_TARGET, /* the fragment output at location `binding` */
    ROLE_DEPTH_TARGET,
} ResourceRole;

/* Texels lie level by level, and layer by layer within a level. */
typedef struct ImageShape {
    VkImageViewType view;
    VkExtent3D extent;
    uint32_t layers; /* 0 if the resource is not an image */
    uint32_t levels;
    uint32_t texel_size;
    bool multisampled;
} ImageShape;

typedef struct Resource {
    ResourceRole role;
    uint32_t offset;
    uint32_t size;
    bool writable;

    VkDescriptorType descriptor;
    uint32_t set;
    uint32_t binding;
    uint32_t element; /* in an array of descriptors; its elements follow each other in the plan */

    VkFormat format;
    ImageShape image;
    bool filters;
    bool compares_depth;
    uint32_t attachment_index; /* of an input attachment */
    uint32_t component_mask;   /* of a colour target */
} Resource;

/* One output of a vertex shader, and its place among the captured bytes of a vertex. */
typedef struct Capture {
    uint32_t builtin;
    uint32_t location;
    uint32_t component;
    uint32_t offset;
    uint32_t size;
} Capture;

typedef struct Plan {
    VkShaderStageFlagBits stage;
    char entry[PLAN_MAX_NAME];
    uint32_t groups[3];
    uint32_t vertex_count;
    uint32_t instance_count;
    uint32_t capture_stride;

    uint32_t resource_count;
    uint32_t capture_count;
    uint32_t constant_count;
    uint32_t capability_count;
    Resource resources[PLAN_MAX_RESOURCES];
    Capture captures[PLAN_MAX_CAPTURES];
    VkSpecializationMapEntry constants[PLAN_MAX_CONSTANTS];
    uint64_t constant_values[PLAN_MAX_CONSTANTS];
    uint32_t capabilities[PLAN_MAX_CAPABILITIES];
} Plan;

/* The inside of a `for (...)`. */
#define EACH_RESOURCE(resource, plan)                                                              \
    const Resource *(resource) = (plan)->resources;                                                \
    (resource) < (plan)->resources + (plan)->resource_count;                                       \
    (resource)++

/* Derives the plan and fills `memory`, which must be empty, with the seeded inputs. */
void plan_build(Plan *plan, Memory *memory, const Reflection *module);

/* The first resource with that role, set and binding, or NULL. */
static inline const Resource *plan_find(const Plan *plan, ResourceRole role, uint32_t set,
                                        uint32_t binding)
{
    for (EACH_RESOURCE(resource, plan)) {
        if (resource->role == role && resource->set == set && resource->binding == binding)
            return resource;
    }
    return NULL;
}

VkExtent3D image_level_extent(const ImageShape *image, uint32_t level);
uint32_t image_level_size(const ImageShape *image, uint32_t level);

#endif
