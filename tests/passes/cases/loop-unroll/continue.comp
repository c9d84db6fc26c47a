// A continue skips the rest of one trip, whether the test comes first or last.
// @passes default
// @forbid OpLoopMerge
// @count 5 OpIMul
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint k = CELL.x, j = 0;
    [[unroll]] for (uint n = 0; n < 3; n++) {
        if (n == CELL.y) continue;
        k = k * 3 + n;
        if (k > 9) { CELL.w += k; continue; }
        k ^= 5;
    }
    [[unroll]] do {
        if (j == (CELL.y & 1)) continue;
        k = k * 5 + j;
    } while (++j < 2);
    CELL.z = k;
}
