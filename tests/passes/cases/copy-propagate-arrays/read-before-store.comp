// Each trip reads the table that the previous one copied.
// @env vulkan1.2
// @keeps %copy = OpVariable
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
layout(binding = 1) uniform Tables { uvec4 tables[3][2]; };
void main() {
    uvec4 copy[2];
    for (uint k = 0; k < 3; k++) {
        if (k > 0) CELL.z = CELL.z * 9 + copy[CELL.x & 1].x;
        copy = tables[k];
    }
}
