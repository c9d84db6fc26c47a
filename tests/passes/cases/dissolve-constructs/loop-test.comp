// An if that only breaks becomes a bare conditional branch; one that does more stays.
// @count 1 OpSelectionMerge
// @count 3 OpBranchConditional
// @keeps OpLoopMerge
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint sum = 0;
    for (uint i = 0; i < 9; i++) {
        if (i > (CELL.x & 7)) break;
        sum += i;
        if (sum > (CELL.y & 15)) { sum *= 3; break; }
    }
    CELL.z = sum;
}
