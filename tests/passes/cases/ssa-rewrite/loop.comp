// The counter and the sum get a phi; the bound does not.
// @removes OpVariable .* Function
// @count 2 OpPhi
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint bound = CELL.x, sum = 1;
    for (uint k = 0; k < bound; k++) sum = sum * 3 + k;
    CELL.z = sum;
}
