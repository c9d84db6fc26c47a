// Each header keeps a merge block of its own.
// @keeps OpSelectionMerge
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
uint pick(uvec2 v) {
    switch (v.x) {
    case 0: if (v.y < 4) return 10; else return 20;
    case 1: return 30;
    default: if (v.y < 2) { if (v.x < 5) return 40; else return 50; } else return 60;
    }
}
void main() { CELL.z = pick(CELL.xy); }
