// Only an intersection shader can change it.
// @env vulkan1.2
// @norun the device traces no rays
// @count 1 OpLoad %float %gl_RayTmaxEXT
#version 460
#extension GL_EXT_ray_tracing : require
layout(location = 0) rayPayloadInEXT vec2 payload;
void main() { payload = vec2(gl_RayTmaxEXT, 2 * gl_RayTmaxEXT); }
