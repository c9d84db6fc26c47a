// @always OpStore %count.*
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
shared uint count;
void main() {
    if (gl_LocalInvocationIndex == 0) count = 7;
    barrier();
    if (gl_LocalInvocationIndex == 1) CELL.z = atomicAdd(count, 1);
}
