#version 450
// @nothing
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 cells[]; };
void main() {
    if (cells[gl_GlobalInvocationID.x].x > 3) cells[gl_GlobalInvocationID.x].z = 1;
}
