#version 450
// A signed division rounds toward zero, and a shift does not.
// @nothing
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 cells[]; };
layout(constant_id = 0) const uint open = 4u;

void main()
{
    uint i = gl_GlobalInvocationID.x;
    uvec4 v = cells[i] - 3u;
    cells[i] = uvec4(v.xy * uvec2(2u, 4u), v.z * 6u + v.w * open + 8u / (v.x | 1u),
                     uint(int(v.x) / 4 + int(v.y) * -4));
}
