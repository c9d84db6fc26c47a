// @passes ssa-rewrite,eliminate-dead-code-aggressive
// @keeps OpSwitch
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint x;
    switch (CELL.x) { case 1: x = 10; break; case 2: x = 20; break; default: x = 30; }
    CELL.z = x;
}
