// When both arms are emptied, the targets of a branch that remains must still differ.
// @env vulkan1.3
// @passes ssa-rewrite,eliminate-dead-code-aggressive
// @removes OpIMul|OpISub
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint x = CELL.x;
    if (x < 4) x *= 3; else x -= 1;
    CELL.z = 50;
}
