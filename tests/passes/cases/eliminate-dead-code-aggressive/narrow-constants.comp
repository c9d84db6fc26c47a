// Narrow literals keep their sign extension, or their lack of it.
// @always OpConstant %short -2
// @always OpConstant %ushort 65533
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int16 : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() { CELL.zw = uvec2(int16_t(CELL.x) * int16_t(-2), uint16_t(CELL.y) * uint16_t(65533)); }
