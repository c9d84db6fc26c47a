// @passes ssa-rewrite,if-conversion
// @removes OpSelectionMerge
// @count 2 OpSelect
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint x = CELL.x, y = CELL.y, k = x;
    if (x < y) { if (x == 2) k = y * 3; else k = x + 9; }
    CELL.z = k;
}
