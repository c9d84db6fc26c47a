// Debug instructions name variables and constants: no pass may run while they stay.
// @passes default
// @glslang -gV
// @status unchanged
// @reason NonSemantic debug information, which is to be kept
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint sum = 0;
    for (uint k = 0; k < CELL.x; k++) sum += k;
    CELL.z = sum;
}
