// A plain loop and a plain if lose nothing by their phis.
// @passes ssa-rewrite,demote-phis
// @count 3 OpPhi
// @count 0 OpVariable .* Function
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint sum = 0;
    for (uint k = 0; k < 6; k++)
        if (k != CELL.y) sum += k;
    CELL.z = sum;
}
