// The break inside the `if` needs the switch, though only one case is left.
// @count 1 OpSwitch [^ ]+ [^ ]+$
// @removes OpIMul
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint k = CELL.x;
    switch (1) {
    case 0: k *= 9; break;
    case 1: if (k > 3) break; k += 5; break;
    default: k *= 7;
    }
    CELL.z = k;
}
