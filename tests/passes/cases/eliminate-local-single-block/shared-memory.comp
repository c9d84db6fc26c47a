// A neighbour writes between the barriers, and an atomic changes the stored value.
// @always OpStore .* %uint_(77|88)
// @always OpAtomicIAdd
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
shared uint slots[32];
void main() {
    uint me = gl_LocalInvocationIndex;
    slots[me] = 77;
    barrier();
    slots[me ^ 1] = CELL.x;
    barrier();
    uint theirs = slots[me];
    slots[me] = 88;
    atomicAdd(slots[me], theirs);
    CELL.z = slots[me];
}
