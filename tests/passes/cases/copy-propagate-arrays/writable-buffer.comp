// In SPIR-V 1.0 a storage buffer is Uniform too, and the copy must keep the old value.
// @env vulkan1.0
// @nothing
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uvec4 before[1] = uvec4[1](CELL);
    CELL.x = 40;
    CELL.z = before[CELL.y >> 8].x;
}
