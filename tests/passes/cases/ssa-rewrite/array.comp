// @removes OpVariable .* Function
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint list[3];
    list[0] = CELL.x;
    list[1] = CELL.y;
    list[2] = list[0] + 1;
    if (list[0] < list[1]) list[1] = list[2];
    CELL.z = list[1] * 10 + list[2];
}
