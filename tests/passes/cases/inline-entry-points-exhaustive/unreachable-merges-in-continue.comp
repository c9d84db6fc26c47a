// Both callees end in an unreachable merge block, which must not stay so in a continue construct.
// @removes OpFunctionCall
// @forbid OpUnreachable
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
uint next(uint k) { if (k < 2) return k + 1; else return k + 3; }
uint odd(uint x) { for (;;) { if ((x & 1) == 1) return x; x = x / 2 + 3; } }
void main() {
    uint sum = 0;
    for (uint k = CELL.x; k < 9; sum += odd(k), k = next(k)) sum *= 3;
    CELL.z = sum + 1;
}
