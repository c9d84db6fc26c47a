// The first copy is read while the original still holds, and the second after it has changed.
// @passes default
// @count 2 OpVariable .* Function
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
uint pick(uint all[4], uint i) { return all[i]; }
void main() {
    uint counts[4] = uint[4](1, 2, 3, 4);
    counts[CELL.x & 3] = 20;
    uint sum = pick(counts, CELL.y & 3);
    uint before[4] = counts;
    counts[CELL.y & 3] = 300;
    CELL.z = sum + before[CELL.y & 3] + counts[CELL.w & 3];
}
