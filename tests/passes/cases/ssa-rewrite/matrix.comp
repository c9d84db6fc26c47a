// @removes OpVariable .* Function
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { vec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    mat2 m = mat2(CELL);
    m[1][0] = 4.0;
    if (CELL.x > 0.7) m[0] = m[1].yx;
    CELL = vec4(m[0], m[1][1], m[1].x);
}
