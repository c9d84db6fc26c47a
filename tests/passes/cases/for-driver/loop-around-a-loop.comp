// The inner loop cannot be unrolled, so the outer one is left to the driver too.
// @passes default
// @flag for-driver
// @keeps OpLoopMerge|OpIMul
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint x = CELL.x;
    [[unroll]] for (uint k = 0; k < 3; k++)
        for (uint n = 0; n < CELL.y; n++) x = x * 3 + k;
    CELL.z = x;
}
