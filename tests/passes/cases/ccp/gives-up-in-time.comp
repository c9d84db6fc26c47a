// Each round shows one more element to vary. When the rounds run out, no guess may be kept.
// @passes scalar-replacement,ssa-rewrite,ccp
// @count 17 OpPhi
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
#define SHIFT(n) line[n] = line[n + 1]; line[n + 1] = line[n + 2]; line[n + 2] = line[n + 3];
void main() {
    uint line[16] = uint[16](0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    for (uint n = 0; n < 4 * CELL.x; n++) {
        SHIFT(0) SHIFT(3) SHIFT(6) SHIFT(9) SHIFT(12)
        line[15] = n + 1;
    }
    CELL.z = line[0];
}
