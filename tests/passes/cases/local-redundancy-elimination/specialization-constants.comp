// Equal defaults do not make equal values.
// @spec 1=9
// @keeps OpIMul
// @always OpSpecConstant
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
layout(constant_id = 0) const uint P = 3;
layout(constant_id = 1) const uint Q = 3;
void main() { CELL.zw = uvec2(gl_LocalInvocationIndex * P, gl_LocalInvocationIndex * Q); }
