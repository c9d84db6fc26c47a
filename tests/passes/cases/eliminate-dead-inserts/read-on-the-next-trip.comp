// @passes ssa-rewrite,eliminate-dead-inserts
// @count 2 OpCompositeInsert
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uvec3 v = CELL.xyw;
    for (uint n = 0; n < CELL.x; n++) { v.x += v.y; v.y = n; v.z = v.x; }
    CELL.z = v.x;
}
