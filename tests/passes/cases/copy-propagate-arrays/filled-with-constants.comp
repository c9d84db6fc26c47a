// @passes default
// @check OpVariable .* Function %[0-9]+
// @count 1 OpStore
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint weights[2][2];
    weights[0][0] = 3, weights[0][1] = 1, weights[1][0] = 4, weights[1][1] = 9;
    CELL.z = weights[CELL.x & 1][CELL.y & 1];
}
