// Neither loop repeats, but each needs its back edge for as long as it is a loop.
// @keeps OpLoopMerge
// @removes OpIMul
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint k = CELL.x;
    do { if (k > 5) break; k += 2; } while (false);
    for (;;) { k++; if (true) break; k *= 3; }
    CELL.z = k;
}
