// What would be undefined with these values goes with its guard.
// @passes default
// @set 0=0
// @set 1=40
// @removes OpUDiv|OpUMod|OpShiftLeftLogical|OpBitFieldUExtract
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uint data[]; };
#define CELL data[gl_GlobalInvocationID.x]
layout(constant_id = 0) const uint DIVISOR = 4u;
layout(constant_id = 1) const uint PLACE = 1u;
void main() {
    uint seen = CELL, table[4] = uint[](seen, 5u, 6u, 7u);
    uvec4 lanes = uvec4(seen, 1u, 2u, 3u);
    if (DIVISOR != 0u) seen /= DIVISOR;
    if (DIVISOR != 0u) seen += 99u % seen + table[int(DIVISOR) - 1];
    if (PLACE < 32u) seen <<= PLACE;
    if (PLACE < 32u) seen = bitfieldExtract(seen, int(PLACE), 1);
    if (PLACE < 4u) seen += lanes[PLACE] + table[PLACE];
    CELL = seen + 1u;
}
