// Neither a million members nor a thousand copied whole are worth a variable each.
// @norun too large for a driver
// @nothing
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint huge[1000000], large[1000], copy[1000];
    huge[999999] = large[5] = CELL.x;
    copy = large;
    copy[6] = huge[999999];
    CELL.z = copy[5] + copy[6];
}
