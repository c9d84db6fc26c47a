// A read or a branch comes between the stores, so they are not gathered.
// @passes default
// @count 6 OpStore
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint read[2], split[2];
    read[0] = CELL.x;
    read[1] = read[CELL.y >> 8] + 1;
    split[0] = CELL.y;
    if (CELL.x > 3) { CELL.z = split[CELL.y >> 8]; return; }
    split[1] = 5;
    CELL.z = read[CELL.w & 1] * 16 + split[CELL.w & 1];
}
