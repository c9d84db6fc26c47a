// @passes ssa-rewrite,dissolve-constructs
// @removes OpLoopMerge
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint k = CELL.x;
    do { k += 2; } while (false);
    for (;;) { if (k > 4) k *= 3; break; }
    CELL.z = k;
}
