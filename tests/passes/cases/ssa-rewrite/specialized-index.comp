// A specialization constant's default is not its value.
// @spec 0=2
// @always OpSpecConstant
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
layout(constant_id = 0) const int INDEX = 0;
void main() {
    uint list[3] = uint[3](CELL.x, 20, 30);
    list[INDEX] = 99;
    CELL.zw = uvec2(list[0], list[2]);
}
