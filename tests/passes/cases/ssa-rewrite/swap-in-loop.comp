// The phis of a block read their operands at the same moment.
// @removes OpVariable .* Function
// @count 3 OpPhi
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint p = 11, q = 22;
    for (uint k = 0; k < CELL.x; k++) { uint t = p; p = q; q = t; }
    CELL.zw = uvec2(p, q);
}
