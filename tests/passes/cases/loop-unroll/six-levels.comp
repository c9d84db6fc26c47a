// @passes default
// @removes OpLoopMerge
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
#define TWICE(n) [[unroll]] for (uint n = 0; n < 2; n++)
void main() {
    uint k = CELL.x;
    TWICE(a) TWICE(b) TWICE(c) TWICE(d) TWICE(e) TWICE(f) k = k * 3 + (a + b + c + d + e + f);
    CELL.z = k;
}
