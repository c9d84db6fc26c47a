// Each value looks steady for one more trip than the one before; p and q only swap.
// @passes ssa-rewrite,ccp
// @count 6 OpPhi
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint first = 0, second = 0, third = 0, p = 1, q = 2;
    for (uint n = 0; n < CELL.x; n++) {
        third = second; second = first; first = 1;
        uint t = p; p = q; q = t;
    }
    CELL.z = third + 2 * second + 4 * p + 16 * q;
}
