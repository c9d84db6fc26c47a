// glslang stores the table anew for each lookup; one initialized variable serves them all.
// @count 1 OpVariable .* Function
// @check OpVariable .* Function %[0-9]+
// @removes OpStore %indexable.*
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
const uint table[4] = uint[4](3, 1, 4, 9);
void main() { CELL.z = table[CELL.x & 3] * 10 + table[CELL.y & 3]; }
