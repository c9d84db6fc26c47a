// The test would end each loop after two trips, but not every trip gets to it.
// @passes ssa-rewrite,loop-unroll
// @always OpLoopMerge
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint k = CELL.x;
    [[unroll]] for (uint n = 0; ; n++) { if (n < CELL.y) continue; if (n >= 1) break; k += 7; }
    [[unroll]] for (uint n = 0; ; n++) { k = k * 3 + n; if (n > CELL.w) { if (n >= 1) break; } }
    CELL.z = k;
}
