// Devices drop products with zero, so they disagree on the sign of these zeros.
// @always OpMatrixTimesMatrix
// @always OpMatrixTimesScalar
// @always OpDot
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    mat2 a = mat2(1, 3, 0, -5), b = mat2(0, -1, 2, 1);
    float zero = 0;
    uint i = CELL.x & 1, j = CELL.y & 1;
    CELL.xyz = floatBitsToUint(abs(vec3((a * b)[i][j], (a * zero)[i][j], dot(vec2(1, zero), b[0]))));
}
