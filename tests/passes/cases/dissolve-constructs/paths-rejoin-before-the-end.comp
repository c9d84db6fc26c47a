// Invocations that do not break meet again after the `if`, so the rest cannot be its `else`.
// @always OpSwitch
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint k = CELL.x;
    switch (0) {
    default:
        if (k > 3) { if (k == 6) break; CELL.w = 1; }
        k = subgroupAdd(k);
    }
    CELL.z = k;
}
