// Each new variable that holds pointers says how they alias.
// @env vulkan1.2
// @removes OpVariable %_ptr_Function_Links
// @count 2 OpDecorate .* AliasedPointer
#version 450
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
layout(buffer_reference, std430) buffer Node { uint value; };
layout(push_constant) uniform Nodes { Node left, right; };
struct Links { Node one; Node two[2]; };
void main() {
    Links links;
    links.one = links.two[0] = left;
    links.two[1] = right;
    CELL.z = links.one.value + links.two[CELL.x & 1].value + 1;
}
