#version 450
// @removes OpIMul
// @removes OpUDiv
// @removes OpUMod
// @count 4 OpShiftLeftLogical
// @count 1 OpShiftRightLogical
// @count 1 OpBitwiseAnd
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 cells[]; };

void main()
{
    uint i = gl_GlobalInvocationID.x;
    uvec4 v = cells[i] - 3u;
    cells[i] = uvec4(v.xy * uvec2(8u), 16u * v.z + uint(int(v.w) * (-2147483647 - 1)),
                     v.x / 4u + v.y % 32u + uint(int(v.z) * 2));
}
