// The array stays in memory; the index beside it is still promoted.
// @count 1 OpVariable .* Function
// @keeps %list = OpVariable
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint list[4] = uint[4](5, 6, 7, 8);
    uint k = CELL.x & 3;
    list[k] = 50;
    CELL.z = list[1] + list[2] * 100;
}
