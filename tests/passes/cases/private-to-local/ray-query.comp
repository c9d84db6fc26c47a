// A ray query is used by more than loads and stores, and each step of it stays.
// @env vulkan1.2
// @norun needs ray queries
// @nothing
// @always OpRayQueryProceedKHR
#version 460
#extension GL_EXT_ray_query : require
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(binding = 1) buffer Data { uint hits; };
rayQueryEXT query;
void main() {
    rayQueryInitializeEXT(query, scene, 0, 255, vec3(0), 0.0, vec3(1), 9.0);
    hits = uint(rayQueryProceedEXT(query)) + uint(rayQueryProceedEXT(query));
}
