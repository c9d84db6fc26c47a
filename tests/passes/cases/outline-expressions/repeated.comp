#version 450
// The constant that differs becomes a parameter, and the others stay in the function.
// @passes ssa-rewrite,eliminate-dead-code-aggressive,outline-expressions
// @count 4 OpFunctionCall
// @count 3 OpFunctionParameter
// @count 1 OpBitwiseXor
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 cells[]; };
#define MIX(x, y, k) (((x * 31u + y) ^ (x >> 3u)) * k - (y | 5u) * (x & 9u))

void main()
{
    uint i = gl_GlobalInvocationID.x;
    uvec4 v = cells[i];
    uint a = v.x, b = v.y, c = v.z, d = v.w;
    cells[i] = uvec4(MIX(a, b, 11u), MIX(b, c, 13u), MIX(c, d, 17u), MIX(d, a, 19u));
}
