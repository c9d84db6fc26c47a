// The ballot inside the branch sees fewer lanes.
// @always OpGroupNonUniformBallot
#version 450
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    CELL.z = subgroupBallot(true).x;
    if (CELL.x < 4) CELL.w = subgroupBallot(true).x;
}
