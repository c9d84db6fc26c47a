// Element 3 is past the default length, but not past the real one.
// @spec 0=6
// @always OpSpecConstant
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
layout(constant_id = 0) const int LENGTH = 4;
void main() {
    uint list[LENGTH - 2];
    list[0] = CELL.x;
    list[3] = CELL.y;
    CELL.z = list[0] * 8 + list[3];
}
