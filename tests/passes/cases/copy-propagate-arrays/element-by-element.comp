// Before SPIR-V 1.4 a copy between layouts is a store for each element.
// @env vulkan1.0
// @passes default
// @removes OpVariable .* Function
// @removes OpCompositeExtract %v4uint
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
layout(binding = 1) uniform Tables { uvec4 table[8]; };
uvec4 pick(uvec4 all[8], uint i) { return all[i]; }
void main() { CELL.z = pick(table, CELL.x & 7).y; }
