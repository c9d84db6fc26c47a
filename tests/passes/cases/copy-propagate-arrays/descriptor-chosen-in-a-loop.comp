// The descriptor's index is uniform on each trip, but not after the loop.
// @passes default
// @keeps OpVariable .*arr.* Function
#version 450
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
layout(binding = 1) uniform Table { uvec4 rows[4]; } tables[4];
void main() {
    uint wanted = CELL.x & 3;
    uvec4 rows[4];
    for (;;) {
        uint first = subgroupBroadcastFirst(wanted);
        if (first == wanted) { rows = tables[first].rows; break; }
    }
    CELL.z = rows[CELL.y & 3].x;
}
