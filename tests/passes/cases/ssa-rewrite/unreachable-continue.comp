// The loop's continue block is never reached, yet is a predecessor of the header.
// @removes OpVariable .* Function
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint x = CELL.x;
    for (uint k = 0; k < CELL.y; k++) { x += k + 3; break; }
    CELL.z = x;
}
