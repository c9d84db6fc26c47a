#version 450
// @nothing
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 cells[]; };
void main() {
    vec2 whole = vec2(1);
    float fraction = modf(float(cells[gl_GlobalInvocationID.x].x) / 4, whole.y);
    cells[gl_GlobalInvocationID.x].z = uint(whole.x + whole.y + 4 * fraction);
}
