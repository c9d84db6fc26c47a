// The first trip's index is -1, behind a guard that is known only at run time.
// @passes default
// @forbid OpLoopMerge
// @check $hidden = OpCopyObject %int %int_n1
// @check OpAccessChain .* $hidden
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    [[unroll]] for (int n = 0; n < 3; n++)
        if (n * 4 > int(CELL.x)) CELL.z += data[n - 1].y;
}
