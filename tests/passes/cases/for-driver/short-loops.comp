// What specialization leaves of these loops is no loop, whatever the first one holds.
// @passes default
// @flag for-driver
// @set 0=0
// @set 1=1
// @removes OpLoopMerge
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
layout(constant_id = 0) const uint NONE = 4;
layout(constant_id = 1) const uint ONE = 4;
void main() {
    uint k = CELL.x;
    for (uint n = 0; n < NONE; n++) {
        switch (k) { case 2: continue; }
        for (uint j = 0; j < CELL.y; j++) k ^= j;
        if (k > 4) break;
    }
    for (uint n = 0; n < ONE; n++) k = k * CELL.y + n;
    CELL.z = k;
}
