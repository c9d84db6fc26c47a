// A ray query is a mutable object that cannot be copied.
// @env vulkan1.2
// @norun needs ray queries
// @always OpVariable .* (Function|Private)
// @always OpRayQueryProceedKHR
#version 460
#extension GL_EXT_ray_query : require
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(binding = 1) buffer Data { bvec2 found; };
void main() {
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, 0, 255, vec3(0), 0.0, vec3(1), 9.0);
    found = bvec2(rayQueryProceedEXT(query), rayQueryProceedEXT(query));
}
