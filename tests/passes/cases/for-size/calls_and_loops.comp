#version 450
#extension GL_EXT_control_flow_attributes : require
// The long function stays, with no variable or name. The short one and the short loop go.
// @passes default
// @flag for-size
// @count 3 OpFunctionCall
// @count 2 OpLoopMerge
// @count 0 OpVariable %_ptr_Function_uint
// @count 0 OpName .*(collatz|param).*
// @keeps OpMemberName
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 cells[]; };

uint twice(uint n) { return n + n; }

uint collatz(uint n)
{
    uint steps = 0u;
    for (; n > 1u && steps < 20u; steps++)
        n = (n & 1u) != 0u ? 3u * n + 1u : n / 2u;
    return steps;
}

void main()
{
    uint i = gl_GlobalInvocationID.x;
    uvec4 v = cells[i];
    uint sum = collatz(twice(v.x)) + collatz(twice(v.y)) + collatz(v.z);
    [[unroll]] for (uint k = 0u; k < 2u; k++)
        sum ^= v.w << k;
    [[unroll]] for (uint k = 0u; k < 32u; k++)
        sum = sum * 31u + (v.w >> k);
    cells[i].z = sum;
}
