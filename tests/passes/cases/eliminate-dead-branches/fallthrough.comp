// The chosen case runs on into the next, and no further.
// @removes OpSwitch|OpIMul
// @check OpIAdd
// @check OpBitwiseXor
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint k = CELL.x;
    switch (1) {
    case 0: k *= 9;
    case 1: k += 5;
    case 2: k ^= 3; break;
    default: k *= 7;
    }
    CELL.z = k;
}
