// No hint, no known count, too many trips, a test that never fails, and a continue from a switch.
// @passes ssa-rewrite,loop-unroll
// @always OpLoopMerge
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
uint count_down(uint k) {
    [[unroll]] for (uint n = 7; n >= 0; n--) if (n == k) return n + 1;
    return 0;
}
void main() {
    uint k = CELL.x;
    for (uint n = 0; n < 2; n++) k = k * 3 + n;
    [[unroll]] for (uint n = 0; n < CELL.y; n++) k = k * 3 + n;
    [[unroll]] for (uint n = 0; n < 257; n++) k = k * 3 + n;
    [[unroll]] for (uint n = 0; n < 4; n++) { switch (CELL.w + n) { case 3: continue; } CELL.w += k; }
    CELL.z = k + count_down(CELL.y & 7);
}
