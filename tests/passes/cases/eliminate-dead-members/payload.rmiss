#version 460
#extension GL_EXT_ray_tracing : require
// The shader that traced the ray has the same struct.
// @env vulkan1.2
// @nothing
// @norun it is a ray tracing stage
struct Payload { vec3 unwritten; float distance; };
layout(location = 0) rayPayloadInEXT Payload payload;
void main() { payload.distance = -1; }
