// @passes default
// @removes OpBitcast %uint
// @check OpFMul %v4float
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
#define LANE(n) floatBitsToUint(v[n] * v[3 - n])
void main() {
    vec4 v = vec4(CELL);
    CELL = uvec4(LANE(0), LANE(1), LANE(2), LANE(3));
}
