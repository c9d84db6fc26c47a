// The test comes last, fails at once, or sees a narrow counter wrap round.
// @passes ssa-rewrite,loop-unroll
// @forbid OpLoopMerge
// @count 2 OpBitwiseXor
// @count 6 OpIMul
// @forbid OpISub
#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_shader_explicit_arithmetic_types_int16 : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint k = CELL.x, n = 0;
    [[unroll]] do { k ^= CELL.y + n; } while (++n < 2);
    [[unroll]] for (int j = 4; j < 4; j++) k -= CELL.w;
    [[unroll]] for (uint16_t j = 65533us; j != 3us; j++) k = k * 3 + j;
    CELL.z = k;
}
