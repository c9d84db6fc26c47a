// Fewer invocations take part inside the branch.
// @passes ssa-rewrite,redundancy-elimination
// @always OpGroupNonUniformIAdd
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint x = CELL.x, all = subgroupAdd(x);
    if (x > 3) all += 64 * subgroupAdd(x);
    CELL.z = all;
}
