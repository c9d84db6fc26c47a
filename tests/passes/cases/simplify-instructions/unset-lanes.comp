// A lane that was never set must not take on a neighbour's value: drivers make it zero.
// @passes default
// @count 1 OpUndef
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uvec4 partial;
    partial.xyz = (CELL + 1).xyz;
    CELL = partial;
}
