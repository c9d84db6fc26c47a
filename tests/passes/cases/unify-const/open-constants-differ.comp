// Equal defaults are not equal values.
// @always OpSpecConstant
// @spec 1=40
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
layout(constant_id = 0) const uint A = 5;
layout(constant_id = 1) const uint B = 5;
void main() { CELL.z = CELL.x * A + B + 5; }
