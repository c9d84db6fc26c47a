// @count 1 OpLoad %uint %gl_SubgroupSize
#version 450
#extension GL_KHR_shader_subgroup_basic : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() { CELL.z = gl_SubgroupSize; barrier(); CELL.w = gl_SubgroupSize; }
