// The loads take what was stored; the first store and the one that changes nothing go.
// @removes OpLoad %uint %x
// @count 1 OpStore %x
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
uint x;
void main() {
    x = CELL.x;
    x = x + CELL.y;
    x = x;
    if (CELL.w > 2) CELL.z = x;
}
