// Three levels would be 16 million trips. What does not fit stays a loop.
// @passes default
// @norun it would take too long
// @count <=256 OpIMul
// @check OpLoopMerge
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    [[unroll]] for (uint n = 0; n < 256; n++)
        [[unroll]] for (uint j = 0; j < 256; j++)
            [[unroll]] for (uint k = 0; k < 256; k++) CELL.z = CELL.z * CELL.x + k;
}
