// The type graph is cyclic, and a physical pointer has no null constant.
// @env vulkan1.2
// @forbid OpConstantNull %_ptr_PhysicalStorageBuffer.*
// @always OpTypeForwardPointer
#version 450
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
layout(buffer_reference) buffer Node;
layout(buffer_reference, std430) buffer Node { Node next; uint value; };
layout(push_constant) uniform List { Node head; };
void main() {
    Node node;
    uint sum = 1;
    for (uint k = 0; k < CELL.x; k++) {
        if (k == 0) node = head; else node = node.next;
        sum += node.value + 1;
    }
    CELL.z = sum;
}
