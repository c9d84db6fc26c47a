// From SPIR-V 1.4 on the entry point lists private variables, so a deleted one must leave it.
// @env vulkan1.2
// @passes ssa-rewrite,eliminate-dead-code-aggressive
// @removes %scratch = OpVariable
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
float scratch;
void main() {
    float unused = scratch;
    CELL.z = 50;
}
