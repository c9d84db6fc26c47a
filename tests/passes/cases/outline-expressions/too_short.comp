#version 450
// @nothing
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 cells[]; };

void main()
{
    cells[0].x = cells[1].x * 3u;
    cells[0].y = cells[1].y + 5u;
}
