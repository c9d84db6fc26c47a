// Two ifs on one condition become the same select.
// @passes default
// @count 1 OpSelect
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint x = CELL.x, y = CELL.y, first = x, second = x;
    if (x < 5) first = y;
    CELL.z = first;
    if (x < 5) second = y;
    CELL.w = second;
}
