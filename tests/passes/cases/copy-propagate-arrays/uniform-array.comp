// The element is read from the buffer, whose array has another type than the local.
// @env vulkan1.2
// @removes OpVariable .* Function
// @check OpAccessChain %_ptr_Uniform_uint
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
layout(binding = 1) uniform Tables { uvec4 tables[2][4]; };
void main() {
    uvec4 copy[4] = tables[CELL.x & 1];
    CELL.z = copy[CELL.y & 3].y + copy[2].x;
}
