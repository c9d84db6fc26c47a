// The operation that takes the place of one on splats is folded and numbered like any other.
// @passes default
// @count 0 OpFNegate
// @count 1 OpFSub
// @count 1 OpFMul
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    float a = float(CELL.x), b = float(CELL.y), product = a * b;
    CELL = uvec4(vec4(a) * vec4(b)) ^ uvec4(abs(vec4(product) + -vec4(b)));
}
