// @env vulkan1.0
// @passes default
// @removes OpVariable .* Function
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
layout(binding = 1) uniform Tables { uvec4 table[4]; };
uint inner(uvec4 all[4], uint i) { return all[i].x; }
uint outer(uvec4 all[4], uint i) { return all[i].y * 8 + inner(all, 3 - i); }
void main() { CELL.z = outer(table, CELL.x & 3); }
