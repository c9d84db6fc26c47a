// Loops of no trip or one need no mark.
// @passes default
// @set 0=0
// @set 1=1
// @removes OpLoopMerge
// @count 0 OpBitwiseXor
// @count 3 OpIMul
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
layout(constant_id = 0) const uint NONE = 4;
layout(constant_id = 1) const uint ONE = 4;
void main() {
    uint k = CELL.x, j = 0;
    for (uint n = 0; n < NONE; n++) k ^= CELL.y;
    for (uint n = 0; n < ONE; n++) k = k * CELL.y + n;
    for (uint n = 0; n < ONE; n++) { if (k == 4) continue; if (k > 20) break; k *= CELL.w; }
    do { k = k * 7 + 1; } while (++j < ONE);
    CELL.z = k;
}
