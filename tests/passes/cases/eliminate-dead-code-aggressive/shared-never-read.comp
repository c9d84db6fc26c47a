// @removes OpVariable .* Workgroup
// @always OpControlBarrier
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
shared uint partial[32];
void main() {
    partial[gl_LocalInvocationIndex] = CELL.x;
    barrier();
    CELL.z = CELL.y;
}
