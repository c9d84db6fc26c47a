// @glslang -g
// @removes %[0-9]+ = OpFunctionCall
// @check OpLine $file 9 .*
// @check OpIMul
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
uint scale(uint x) { for (uint k = 0; k < x; k++) if (k == 3) return x * 5; return 1; }
void main() {
    for (uint k = 0; scale(k) < 4; k++) CELL.z += scale(CELL.x);
}
