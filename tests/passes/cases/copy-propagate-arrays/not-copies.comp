// Written twice, written in part, written on one path, and taken from memory that changes.
// @env vulkan1.2
// @nothing
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
layout(binding = 1) uniform Tables { uvec4 first[2], second[2]; };
uvec4 changing[2];
void main() {
    uvec4 twice[2] = first, partly[2] = first, sometimes[2];
    if (CELL.x > 2) twice = second;
    partly[CELL.x & 1].x = 77;
    if (CELL.y > 2) sometimes = second;
    changing = first;
    uvec4 snapshot[2] = changing;
    changing[0].x = changing[1].x = 55;
    uint k = CELL.w & 1;
    CELL.z = twice[k].x + partly[k].x + snapshot[k].x + (CELL.y > 2 ? sometimes[k].x : 0);
}
