// Only the callee reads what is stored here.
// @keeps OpStore
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
uint factor;
uint scaled(uint x) { return x * factor; }
void main() {
    factor = CELL.y + 2;
    CELL.z = scaled(CELL.x);
}
