// An Aliased pointer parameter is no obstacle, and the result's variable says how it aliases.
// @env vulkan1.2
// @removes OpFunctionCall
// @forbid OpConstantNull %_ptr_PhysicalStorageBuffer.*
#version 450
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
layout(buffer_reference, std430) buffer Node { uint value; };
layout(push_constant) uniform Nodes { Node left, right; };
Node pick(const Node first, uint x) { if (x < 4) return first; return right; }
void main() { CELL.z = pick(left, CELL.x).value + 1; }
