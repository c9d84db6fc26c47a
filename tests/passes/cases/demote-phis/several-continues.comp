// The sum is stored before the continue construct, and the counter in it.
// @passes ssa-rewrite,demote-phis
// @count 0 OpPhi
// @count 2 OpVariable .* Function
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint sum = CELL.x;
    for (uint k = 0; k < 6; k++) {
        sum += k;
        if (k == CELL.y) continue;
        sum *= 3;
    }
    CELL.z = sum;
}
