// A store to a local that nobody reads is no side effect.
// @removes %unread = OpVariable|OpIMul
// @keeps %read = OpVariable
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint unread[4], read[4] = uint[4](1, 2, 3, 4);
    unread[CELL.x & 3] = CELL.y * 7;
    read[CELL.y & 3] = 9;
    CELL.z = read[CELL.x & 3];
}
