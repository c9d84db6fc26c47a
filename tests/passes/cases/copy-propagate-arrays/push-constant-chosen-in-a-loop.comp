// Invocations leave on different trips, so after the loop each would have its own index.
// @keeps OpVariable .*arr.* Function
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
layout(push_constant) uniform Table { uint rows[4][2]; };
void main() {
    uint row[2];
    for (uint i = 0; ; i++) {
        row = rows[i];
        if (i == (CELL.x & 3)) break;
    }
    CELL.z = row[1];
}
