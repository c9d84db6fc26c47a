// `mode` changes only on a path that is taken if it has changed already.
// @passes ssa-rewrite,ccp
// @forbid OpIMul
// @count 2 OpPhi
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint mode = 1, k = CELL.x;
    for (uint n = 0; n < CELL.y; n++) {
        if (mode != 1) { mode = k * k; }
        k += mode;
    }
    CELL.z = k;
}
