// The results are unused; the writes to a buffer, a parameter and a global are not.
// @keeps OpFunctionCall
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
uint total = 0;
uint to_buffer() { CELL.w = 60; return 1; }
uint to_parameter(out uint x) { x = 70; return 2; }
uint to_global() { total += 5; return 3; }
uint indirectly() { return to_buffer(); }
void main() {
    uint x;
    indirectly();
    to_parameter(x);
    to_global();
    CELL.z = x + total;
}
