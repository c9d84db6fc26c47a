// Neither the body nor the block that breaks may join the block where invocations meet again.
// @passes ssa-rewrite,merge-blocks
// @check OpLoopMerge $merge $next None
// @check OpGroupNonUniformIAdd
// @check OpBranch $merge
// @check OpGroupNonUniformIAdd
// @check OpBranch $next
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint k = CELL.x;
    for (uint n = 0;; n++) {
        if (n >= k) { CELL.z = subgroupAdd(n); break; }
        CELL.w += subgroupAdd(k);
    }
}
