// @passes default
// @removes OpVariable .* Function
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
layout(binding = 1) buffer Rows { uint rows[][4]; };
uint pick(uint all[4], uint i) { return all[i]; }
void main() { CELL.z = pick(rows[CELL.x], CELL.y & 3); }
