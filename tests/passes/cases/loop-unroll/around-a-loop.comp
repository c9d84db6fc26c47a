// Copies of a loop that stays would only make the module larger. The mark stays for the driver.
// @passes default
// @keeps OpLoopMerge .* Unroll
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint k = CELL.x;
    [[unroll]] for (uint n = 0; n < 16; n++)
        [[unroll]] for (uint j = 0; j < CELL.y; j++) k = k * 3 + j + n;
    CELL.z = k;
}
