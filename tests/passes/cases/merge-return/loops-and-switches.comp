#version 450
// @count 1 OpReturn
// @count 1 OpReturnValue
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 cells[]; };
uint find(uvec4 v) {
    for (uint i = 0; i < 4; i++) {
        switch (v[i] % 8) {
        case 1: return i;
        case 2: continue;
        }
        if (v[i] % 8 == 5) return 10 + i;
    }
    return 99;
}
void main() {
    uvec4 v = cells[gl_GlobalInvocationID.x];
    if (v.x % 8 == 3) return;
    cells[gl_GlobalInvocationID.x].z = find(v);
}
