// Elements that are swapped, come from two arrays, or are partly left unset.
// @passes default
// @count 3 OpVariable .* Function
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
layout(binding = 1) uniform Tables { uvec4 first[2], second[2]; };
void main() {
    uvec4 swapped[2], mixed[2], partial[3];
    swapped[0] = first[1], swapped[1] = first[0];
    mixed[0] = first[0], mixed[1] = second[1];
    partial[0] = second[0], partial[1] = second[1];
    uint k = CELL.x & 1;
    CELL.z = swapped[k].x + mixed[k].y * 8 + partial[k].z * 64;
}
