// @env vulkan1.2
// @passes ssa-rewrite,if-conversion
// @count 1 OpSelect %v2uint
// @forbid OpTypeVector %bool
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uvec4 cell = CELL;
    uvec2 v = cell.xy;
    if (cell.x < cell.y) v = cell.wx;
    CELL.zw = v;
}
