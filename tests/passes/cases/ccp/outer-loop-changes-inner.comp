// `step` is steady in the inner loop, and a constant only on the outer loop's first trip.
// @passes ssa-rewrite,ccp
// @always OpBitwiseOr
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint step = 1, sum = 0;
    for (uint n = 0; n < CELL.x; n++) {
        for (uint j = 0; j < CELL.y; j++) { step |= 1; sum += step; }
        step = 5;
    }
    CELL.z = sum;
}
