// Each construct is the target of a jump that no `if` can stand in for.
// @nothing
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint k = CELL.x;
    do { switch (k) { case 5: continue; } k += 2; } while (false);
    do { if (k > 4) continue; k += 3; } while (false);
    switch (0) { default: if (k == 5) break; k *= 3; if (k > 18) break; k++; }
    CELL.z = k;
}
