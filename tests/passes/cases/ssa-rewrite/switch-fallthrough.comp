// @removes OpVariable .* Function
// @keeps OpSwitch
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint x = 1;
    switch (CELL.x) {
    case 0: x += 2;
    case 1: x *= 5; break;
    case 2: case 3: x = CELL.y;
    default: x += 100;
    }
    CELL.z = x;
}
