// Of two marked loops, the one with a subgroup operation is left to the driver.
// @passes default
// @flag for-driver
// @count 1 OpLoopMerge
// @keeps OpGroupNonUniformShuffleXor
#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_KHR_shader_subgroup_shuffle : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint x = CELL.x;
    [[unroll]] for (uint k = 0; k < 3; k++) x = x * 3 + k;
    [[unroll]] for (uint k = 1; k < 4; k *= 2) x += subgroupShuffleXor(x, k);
    CELL.z = x;
}
