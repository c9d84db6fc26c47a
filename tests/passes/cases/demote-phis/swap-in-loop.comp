// Values that trade places, and one that changes both before and in the continue construct.
// @passes ssa-rewrite,demote-phis
// @count 1 OpPhi
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint a = CELL.x, b = CELL.y + 9;
    for (uint k = 0; k < 9; k += 1 + (a & 1)) {
        uint t = a; a = b; b = t;
        if (k == CELL.w) continue;
        k++;
    }
    CELL.z = a * 100 + b;
}
