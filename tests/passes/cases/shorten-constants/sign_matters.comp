#version 450
// A select, a minimum and a division take integers of their own type.
// @keeps OpConstant %int -?[57]
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 cells[]; };

void main()
{
    uint i = gl_GlobalInvocationID.x;
    int x = int(cells[i].x) - 4;
    cells[i].z = uint(min(x, 5) + (x < -5 ? 7 : x / 7)) + 5u * (cells[i].y / 7u);
}
