// A division, a load, a store, a subgroup sum, a hint and a long arm each keep their branch.
// @passes ssa-rewrite,if-conversion
// @always OpSelectionMerge
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint x = CELL.x, y = CELL.y, k = 1;
    if (y != 0) k = x / y;
    if (x < 4) k += data[x].w;
    if (x == y) CELL.y = k;
    if (y > 2) k = subgroupAdd(k);
    [[dont_flatten]] if (x > 5) k += y;
    if (k > 3) k = (((k * x + y) * k + x) * y + k) * x + y * k;
    CELL.z = k;
}
