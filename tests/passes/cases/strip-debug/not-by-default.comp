// @passes default
// @glslang -g
// @always OpName %main|OpMemberName|OpSource|OpString
// @check OpLine
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() { CELL.z = CELL.x + 9; }
