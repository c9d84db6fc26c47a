// What follows a loop sees the values of the trip that left it. A break may precede the test.
// @passes default
// @forbid OpLoopMerge
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint p = CELL.x, q = CELL.y, n, k;
    [[unroll]] for (n = 0; n < 4; n++) {
        if (n == CELL.y) { p += 100; break; }
        uint t = p; p = q * 3; q = t;
    }
    [[unroll]] for (uint j = n & 0; ; j++) {
        k = p * 5 + j;
        if (j == CELL.w) break;
        if (j == 2) break;
        p = k + n;
    }
    CELL = uvec4(p, q, k, n);
}
