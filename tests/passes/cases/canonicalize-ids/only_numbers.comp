#version 450
// @nothing
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 cells[]; };

uint triangle(uint n)
{
    uint sum = 0;
    for (uint i = 0; i < n; i++)
        sum += i;
    return sum;
}

void main()
{
    uint i = gl_GlobalInvocationID.x;
    switch (cells[i].x) {
    case 1: cells[i].z = triangle(cells[i].y); break;
    case 2: cells[i].z = triangle(cells[i].w); break;
    }
}
