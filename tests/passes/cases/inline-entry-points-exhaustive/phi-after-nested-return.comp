// The phi of the outer if gains an edge from the return, and loses the one from its arm.
// @passes ssa-rewrite,inline-entry-points-exhaustive
// @removes OpFunctionCall
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
uint pick(uint x, uint y) {
    uint z = 5;
    if (x > 1) { if (y > 4) return 20; z = x + y; }
    return z;
}
void main() { CELL.z = pick(CELL.x, CELL.y); }
