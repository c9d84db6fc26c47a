// Lines and DebugPrintf can be kept true, so they do not stop the optimizer.
// @passes default
// @flag keep-debug
// @glslang -g
// @norun the device does not print
// @removes ^%x = OpVariable
// @always ^%[0-9]+ = OpExtInst
#version 450
#extension GL_EXT_debug_printf : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() { uint x = CELL.x; debugPrintfEXT("%u", x); }
