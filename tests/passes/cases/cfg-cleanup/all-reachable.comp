// @nothing
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    for (uint k = 0; k < CELL.x; k++) {
        switch (k) {
        case 3: CELL.z += 1;
        case 1: CELL.z *= 2; break;
        case 2: continue;
        }
        if (CELL.z > 30) break;
    }
}
