// A loop, a switch and a return are copied whole.
// @passes ssa-rewrite,loop-unroll
// @count 2 OpLoopMerge [^ ]+ [^ ]+ None
// @forbid Unroll
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint k = CELL.x;
    [[unroll]] for (uint n = 0; n < 2; n++) {
        for (uint j = 0; j < CELL.y; j++) { if (j == 4) break; k += j; }
        switch (k & 3) { case 0: k += 5; case 1: k *= 3; break; case 2: CELL.w = n; return; }
    }
    CELL.z = k;
}
