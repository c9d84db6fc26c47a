// The inner count is known only once the outer loop is gone. Then the array needs no memory.
// @passes default
// @forbid OpLoopMerge
// @forbid OpVariable [^ ]+ Function
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint list[3] = uint[3](CELL.x, CELL.y, CELL.w);
    [[unroll]] for (int n = 0; n < 3; n++)
        [[unroll]] for (int j = 0; j < n; j++) list[n] += list[j] * 3;
    CELL.z = list[2];
}
