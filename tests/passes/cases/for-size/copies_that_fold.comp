#version 450
// The function looks too long to copy, but its copies are all one value.
// @passes default
// @flag for-size
// @removes OpFunctionCall
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 cells[]; };

uint scramble(uint n)
{
    n = (n ^ (n >> 16u)) * 0x45d9f3bu;
    n = (n ^ (n >> 13u)) * 0x119de1f3u;
    n = (n ^ (n >> 11u)) * 0x2c1b3c6du;
    return n ^ (n >> 15u);
}

void main()
{
    uint i = gl_GlobalInvocationID.x;
    uint n = cells[i].x;
    cells[i] = uvec4(scramble(n), scramble(n) + 1u, scramble(n) + 2u, scramble(n) + 3u);
}
