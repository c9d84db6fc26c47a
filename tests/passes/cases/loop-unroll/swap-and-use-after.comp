// Phis change all at once, and what follows the loop sees the last trip's values.
// @passes ssa-rewrite,loop-unroll
// @forbid OpLoopMerge
// @count 3 OpBitwiseXor
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint p = CELL.x, q = CELL.y, k = 0;
    int n;
    [[unroll]] for (n = 7; n > -2; n -= 3) {
        uint t = p; p = q; q = t;
        if (p > 2) k = k * 5 ^ p;
    }
    CELL = uvec4(p, q, k, n);
}
