// The walk has to notice that vector-dce has work, through a phi and an operation on each lane.
// @passes default
// @count 0 OpBitReverse
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint x = CELL.x, y = CELL.y;
    uvec2 pair = uvec2(x, y);
    for (uint i = 0; i < (y & 3); i++) {
        CELL.z += pair.x;
        pair = pair + uvec2(i, bitfieldReverse(i));
    }
}
