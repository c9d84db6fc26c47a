// @flag keep-debug
// @glslang -gV
// @status unchanged
// @reason NonSemantic debug information, which is to be kept
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() { uint x = CELL.x; CELL.z = x; }
