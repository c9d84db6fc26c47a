// @keeps Op(Load|Store|IAdd|ULessThan|Label|LoopMerge|SelectionMerge|Variable)
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    for (uint k = 0; k < CELL.x; k++)
        if (k < CELL.y) CELL.z += k;
}
