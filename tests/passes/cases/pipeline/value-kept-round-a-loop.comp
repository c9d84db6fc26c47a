// Only after the loop does the walk know that its phi is x, and so that the products are twins.
// @passes default
// @count 1 OpIMul
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint x = CELL.x, y = CELL.y, kept = x, sum = x * y;
    for (uint i = 0; i < (y & 3); i++) {
        sum += kept * y;
        kept = kept | 0;
    }
    CELL.z = sum;
}
