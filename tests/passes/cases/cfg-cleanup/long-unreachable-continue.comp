// Here the back edge leaves from a later block than the continue target.
// @passes ssa-rewrite,cfg-cleanup
// @keeps OpLoopMerge
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint k = CELL.x;
    do { k += 2; break; } while (k < 5 && CELL.y++ < 9);
    CELL.z = k;
}
