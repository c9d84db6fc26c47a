// @passes default
// @forbid OpFMul|OpVectorTimesScalar
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() { CELL = uvec4(vec4(CELL) + vec4(1.) * float(CELL.x)); }
