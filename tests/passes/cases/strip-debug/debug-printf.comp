// @flag strip-debug
// @glslang -gV
// @norun the device does not print
// @always OpString "x is %u"|"NonSemantic.DebugPrintf"|"SPV_KHR_non_semantic_info"
// @count 1 OpString
// @count 1 OpExtInst
#version 450
#extension GL_EXT_debug_printf : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() { debugPrintfEXT("x is %u", CELL.x); }
