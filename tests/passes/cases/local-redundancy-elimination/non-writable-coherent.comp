// Nor if it is Coherent or Volatile.
// @always OpLoad %float
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { vec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
layout(binding = 1) coherent readonly buffer Shared { float progress; };
layout(binding = 2) volatile readonly buffer Polled { float flag; };
void main() {
    CELL.xy = vec2(progress, flag);
    memoryBarrierBuffer();
    CELL.zw = vec2(progress, flag);
}
