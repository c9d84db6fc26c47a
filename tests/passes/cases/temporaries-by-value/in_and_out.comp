#version 450
// The function changes its copy of n. Its inout parameter stays a pointer.
// @count 1 OpFunctionParameter %uint
// @count 1 OpFunctionParameter %_ptr_Function_uint
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 cells[]; };

void count_down(uint n, inout uint sum)
{
    while (n > 0u)
        sum += n--;
}

void main()
{
    uint i = gl_GlobalInvocationID.x;
    uint sum = 0u;
    for (uint trip = 0u; trip < 2u; trip++)
        count_down(cells[i].x & 7u, sum);
    count_down(cells[i].y & 7u, sum);
    cells[i].z = sum;
}
