// A break from within the switch that serves a continue needs a loop, which never repeats.
// @passes ssa-rewrite,loop-unroll
// @forbid Unroll
// @count 3 OpIMul
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint k = CELL.x, n;
    [[unroll]] for (n = 0; n < 3; n++) {
        if (n == CELL.w) continue;
        k = k * 3 + n;
        if (k > 12) break;
        if (n == CELL.y) continue;
        k++;
    }
    CELL.zw = uvec2(k, n);
}
