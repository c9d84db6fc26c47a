// @passes ssa-rewrite,eliminate-dead-code-aggressive
// @always OpLoad %float
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
layout(binding = 1) volatile buffer Polled { float flag; };
void main() {
    float unused = flag;
    CELL.z = 50;
}
