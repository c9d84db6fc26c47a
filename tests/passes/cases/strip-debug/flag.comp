// @passes default
// @flag strip-debug
// @glslang -gVS
// @forbid OpName|OpMemberName|OpLine|OpString|OpSource|OpExtInst|OpExtension
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() { CELL.z = CELL.x + 9; }
