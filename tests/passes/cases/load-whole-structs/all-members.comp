// @passes ssa-rewrite,redundancy-elimination,load-whole-structs,eliminate-dead-code-aggressive
// @count 2 OpLoad %Light
// @count 2 OpAccessChain %_ptr_Uniform_Light
// @removes OpAccessChain %_ptr_Uniform_(uint|mat2v4float)
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
struct Light { uvec4 color; mat2x4 frame; uint kind; };
layout(binding = 1, row_major) uniform Lights { Light sun; Light lamps[2]; };
void main() {
    uint i = CELL.x & 1;
    uvec4 sum = sun.color * sun.kind + lamps[i].kind * lamps[i].color;
    mat2x4 a = lamps[i].frame, b = sun.frame;
    CELL = sum + floatBitsToUint(a[1]) + 3 * floatBitsToUint(b[0]);
}
