// The built-ins of a hit stay in the interface, and the payload is written.
// @env vulkan1.3
// @always BuiltIn HitTriangleVertexPositionsKHR
// @always BuiltIn ClusterIDNV
// @check OpStore %payload
// @removes OpFunctionCall
// @norun the runner traces no rays
#version 460
#extension GL_EXT_ray_tracing : require
#extension GL_EXT_ray_tracing_position_fetch : require
#extension GL_NV_cluster_acceleration_structure : require
layout(location = 0) rayPayloadInEXT vec4 payload;

vec3 edge(int to) { return gl_HitTriangleVertexPositionsEXT[to] - gl_HitTriangleVertexPositionsEXT[0]; }

void main() { payload = vec4(cross(edge(1), edge(2)), gl_ClusterIDNV); }
