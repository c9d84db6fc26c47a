// @always OpLoad %float
// @always OpControlBarrier
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { vec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
shared float slots[32];
#define LANE gl_LocalInvocationIndex
void main() {
    slots[LANE] = float(LANE);
    barrier();
    CELL.x = slots[LANE ^ 1];
    barrier();
    slots[LANE] = float(LANE * 3);
    barrier();
    CELL.y = slots[LANE ^ 1];
}
